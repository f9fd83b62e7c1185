// Who plays, on what clock, and from what position.

import { createGame, newId, openGame } from "../library/game-link.js";
import { attempt } from "../shared/api.js";
import { openDialog, problemLine, radios } from "../shared/dialog.js";
import { PLAYERS, html, redraw } from "../shared/dom.js";
import { recall, remember } from "../shared/memory.js";
import { PERSON, limitsOf } from "../shared/players.js";

const MODES = { white: "Play White", black: "Play Black", people: "Two people", engines: "Watch engines" };
const ENGINE_SIDES = { white: [1], black: [0], people: [], engines: [0, 1] };
const STARTS = {
  standard: ["Standard", "The usual start."],
  own: ["Own setups", "Each side prepares its own, unseen by the other. Everything is allowed."],
  collection: ["Collection", "Build from the pieces that you own. A win earns you another, or an upgrade."],
  here: ["This position", "A new game goes on from the position on the board."],
};
const STRENGTHS = [
  [0, "beginner"],
  [2, "easy"],
  [6, "fair"],
  [11, "strong"],
  [16, "very strong"],
  [20, "full strength"],
];
const USUAL_CLOCK = { seconds: 600, increment: 5 };
const LONGEST_MINUTES = 24 * 60;

function loadChoices({ catalogue, game }) {
  const saved = recall(`choices.${game.name}`) ?? {};
  const opponents = [0, 1].map((side) => {
    const { engine, level = catalogue.level } = saved.opponents?.[side] ?? {};
    return { engine: game.engines.includes(engine) ? engine : game.engines[0], level };
  });
  return { mode: "white", start: "standard", timed: false, clock: { ...USUAL_CLOCK }, ...saved, opponents };
}

const seated = (catalogue, { engine, level }) => ({ engine, level: limitsOf(catalogue, engine) ? null : level });

/** The engine that the person last chose to play against. */
export function usualOpponent(room) {
  const { mode, opponents } = loadChoices(room);
  return seated(room.catalogue, opponents[mode === "black" ? 0 : 1]);
}

/** A person's opponent stays the same when they change sides. */
function setMode(choices, mode) {
  const [from, to] = [choices.mode, mode].map((each) => (each === "black" ? 0 : 1));
  if (from !== to) choices.opponents.reverse();
  choices.mode = mode;
}

export function openNewGame(room, preset = {}) {
  const choices = loadChoices(room);
  const [problem, id] = [problemLine(), newId()];
  setMode(choices, preset.mode ?? choices.mode);
  choices.start = preset.start ?? choices.start;
  const form = html("form", {
    onsubmit: (event) => {
      event.preventDefault();
      attempt(problem, () => begin(room, choices, id));
    },
  });
  const redrawing = (change) => (value) => {
    change(value);
    draw();
  };
  const draw = () => {
    const engineSides = ENGINE_SIDES[choices.mode];
    const starts = [
      "standard",
      room.game.setups && "own",
      room.game.collects && engineSides.length === 1 && "collection",
      "here",
    ].filter(Boolean);
    if (!starts.includes(choices.start)) choices.start = "standard";
    const startLabels = Object.fromEntries(starts.map((start) => [start, STARTS[start][0]]));
    redraw(
      form,
      radios(
        "Players",
        MODES,
        choices.mode,
        redrawing((mode) => setMode(choices, mode)),
      ),
      engineSides.map((side) => drawOpponent(room, choices.opponents[side], side, draw)),
      radios(
        "Start from",
        startLabels,
        choices.start,
        redrawing((start) => (choices.start = start)),
      ),
      html(
        "p",
        { class: "dim" },
        STARTS[choices.start][1],
        " ",
        choices.start === "here" && drawStake(room.link.saved, choices),
      ),
      drawClock(choices, draw),
      problem,
      html("footer", {}, html("button", { class: "primary" }, "Start")),
    );
  };
  draw();
  openDialog(`New game of ${room.game.title}`, "", form);
}

function drawStake({ stake }, { mode }) {
  if (!stake) return null;
  return mode === ["white", "black"][stake.side]
    ? html("b", {}, "It counts for your collection, at the lowest level that the engine has played at.")
    : html("b", { class: "problem" }, "With these players it does not count for your collection.");
}

function drawOpponent({ game: { engines }, catalogue }, opponent, side, draw) {
  const limits = limitsOf(catalogue, opponent.engine);
  const describe = () => `Level ${opponent.level} · ${STRENGTHS.findLast(([least]) => opponent.level >= least)[1]}`;
  const output = html("output", {}, limits ? `It has its own limits: ${limits}` : describe());
  const setLevel = (event) => {
    opponent.level = Number(event.target.value);
    output.textContent = describe();
  };
  const setEngine = (event) => {
    opponent.engine = engines[event.target.selectedIndex];
    draw();
  };
  const name = `${PLAYERS[side]}'s engine`;
  return html(
    "fieldset",
    { class: "opponent" },
    html("legend", {}, name),
    html(
      "select",
      { "aria-label": name, "data-key": name, onchange: setEngine },
      engines.map((engine) => html("option", { selected: engine === opponent.engine }, engine)),
    ),
    !limits &&
      html("input", {
        type: "range",
        min: 0,
        max: catalogue.topLevel,
        value: opponent.level,
        "aria-label": `${PLAYERS[side]}'s level`,
        oninput: setLevel,
      }),
    output,
  );
}

function drawClock(choices, draw) {
  const setTimed = (event) => {
    choices.timed = event.target.checked;
    draw();
  };
  const amount = (label, part, unit, min, max) =>
    html(
      "label",
      {},
      html("input", {
        type: "number",
        required: true,
        min,
        max,
        step: "any",
        value: Number((choices.clock[part] / unit).toFixed(3)),
        oninput: (event) => (choices.clock[part] = Math.round(1000 * unit * event.target.value) / 1000),
      }),
      label,
    );
  return html(
    "div",
    { class: "row clock-setting" },
    html(
      "label",
      { class: "switch" },
      html("input", {
        type: "checkbox",
        role: "switch",
        checked: choices.timed,
        "data-key": "timed",
        onchange: setTimed,
      }),
      "Clocks",
    ),
    choices.timed && [
      amount("minutes", "seconds", 60, 0.02, LONGEST_MINUTES),
      amount("seconds a move", "increment", 1, 0, 3600),
    ],
  );
}

async function begin({ game, catalogue, link }, choices, id) {
  const { start, mode, opponents, timed, clock } = choices;
  const players = [0, 1].map((side) =>
    ENGINE_SIDES[mode].includes(side) ? seated(catalogue, opponents[side]) : PERSON,
  );
  const from = { standard: {}, here: { source: link.id, node: link.position.node } }[start] ?? { draft: start };
  const created = await createGame({ id, game: game.name, players, clock: timed ? clock : null, ...from });
  remember(`choices.${game.name}`, { ...choices, start: start === "here" ? "standard" : start });
  openGame(created);
}
