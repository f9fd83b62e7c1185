// Who plays, and from what position.

import { closeDialog, openDialog } from "../shared/dialog.js";
import { PLAYERS, html, redraw } from "../shared/dom.js";
import { PERSON, newMatch } from "../shared/match.js";
import { recall, remember } from "../shared/memory.js";

const MODES = { white: "Play White", black: "Play Black", people: "Two people", engines: "Watch engines" };
const ENGINE_SIDES = { white: [1], black: [0], people: [], engines: [0, 1] };
const STARTS = {
  standard: ["Standard", "Both sides start from the usual setups."],
  own: ["Own setups", "Each side prepares its own, unseen by the other. Everything is allowed."],
  collection: ["Collection", "Build from the pieces that you own. A win earns you another, or an upgrade."],
  here: ["This position", "Go on from the position on the board."],
};
const STRENGTHS = [
  [0, "beginner"],
  [2, "easy"],
  [6, "fair"],
  [11, "strong"],
  [16, "very strong"],
  [20, "full strength"],
];

function loadChoices({ catalogue, game }) {
  const saved = recall(`choices.${game.name}`) ?? {};
  const opponents = [0, 1].map((side) => {
    const { engine, level = catalogue.level } = saved.opponents?.[side] ?? {};
    return { engine: game.engines.includes(engine) ? engine : game.engines[0], level };
  });
  return { mode: "white", start: "standard", ...saved, opponents };
}

const playersOf = ({ mode, opponents }) =>
  [0, 1].map((side) => (ENGINE_SIDES[mode].includes(side) ? opponents[side] : PERSON));

/** The players of the last new game. */
export const chosenPlayers = (room) => playersOf(loadChoices(room));

/** The first game that someone meets: they have White against Tilefish, at an easy level. */
export function firstMatch({ game, catalogue }) {
  return newMatch({ fen: game.fen, players: [PERSON, { engine: catalogue.engines[0], level: catalogue.level }] });
}

export function openNewGame(room, preset = {}) {
  const choices = { ...loadChoices(room), ...preset };
  const form = html("form", {
    onsubmit: (event) => {
      event.preventDefault();
      begin(room, choices);
    },
  });
  const radios = (legend, field, labels) =>
    html(
      "fieldset",
      { class: "segments" },
      html("legend", {}, legend),
      Object.entries(labels).map(([value, label]) =>
        html(
          "label",
          {},
          html("input", {
            type: "radio",
            name: field,
            "data-key": value,
            checked: choices[field] === value,
            onchange: () => {
              choices[field] = value;
              draw();
            },
          }),
          label,
        ),
      ),
    );
  const draw = () => {
    const engineSides = ENGINE_SIDES[choices.mode];
    const starts = [
      "standard",
      room.game.setups && "own",
      room.game.collects && engineSides.length === 1 && "collection",
      "here",
    ].filter(Boolean);
    if (!starts.includes(choices.start)) choices.start = "standard";
    redraw(
      form,
      radios("Players", "mode", MODES),
      engineSides.map((side) => drawOpponent(room, choices.opponents[side], side)),
      radios("Start from", "start", Object.fromEntries(starts.map((start) => [start, STARTS[start][0]]))),
      html(
        "p",
        { class: "dim" },
        room.game.setups || choices.start === "here" ? STARTS[choices.start][1] : "The usual start.",
      ),
      html("footer", {}, html("button", { class: "primary" }, "Start")),
    );
  };
  draw();
  openDialog(`New game of ${room.game.title}`, "", form);
}

function drawOpponent({ game: { engines }, catalogue: { topLevel } }, opponent, side) {
  const describe = () => `Level ${opponent.level} · ${STRENGTHS.findLast(([least]) => opponent.level >= least)[1]}`;
  const output = html("output", {}, describe());
  const setLevel = (event) => {
    opponent.level = Number(event.target.value);
    output.textContent = describe();
  };
  return html(
    "fieldset",
    { class: "opponent" },
    html("legend", {}, `${PLAYERS[side]}'s engine`),
    html(
      "select",
      {
        "aria-label": `${PLAYERS[side]}'s engine`,
        onchange: (event) => (opponent.engine = engines[event.target.selectedIndex]),
      },
      engines.map((name) => html("option", { selected: name === opponent.engine }, name)),
    ),
    html("input", {
      type: "range",
      min: 0,
      max: topLevel,
      value: opponent.level,
      "aria-label": `${PLAYERS[side]}'s level`,
      oninput: setLevel,
    }),
    output,
  );
}

function begin(room, choices) {
  const { start } = choices;
  const players = playersOf(choices);
  remember(`choices.${room.game.name}`, { ...choices, start: start === "here" ? "standard" : start });
  closeDialog();
  if (start === "own" || start === "collection") room.prepare({ players, collecting: start === "collection" });
  else room.start(newMatch({ players, ...(start === "here" ? room.here() : { fen: room.game.fen }) }));
}
