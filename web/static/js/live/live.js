// Follows a run, by asking its server what is new.

import { Results } from "../report/results.js";
import { artOf } from "../shared/artwork.js";
import { counted, html, put, sentence } from "../shared/dom.js";
import { loadArt } from "../shared/game-files.js";
import { Boards } from "./boards.js";

const PAUSE_MS = { playing: 500, other: 1500 };
const STAGES = {
  waiting: "The run has not begun.",
  playing: "Under way.",
  stopped: "Not being played just now.",
  finished: "Finished.",
};
const GONE = "its server has ended; the games are in the report.html of the run's --out folder, if it had one";

const part = (id) => document.getElementById(id);
const held = { reading: "", rows: 0, seen: "" };
let [boards, results, stage] = [null, null, null];

/** With null for a server that is away. */
const get = (route, query) =>
  fetch(`${route}?${new URLSearchParams(query)}`)
    .then((response) => response.json())
    .catch(() => null);

function tell(kind, text) {
  part("stage").className = kind;
  if (part("stage").textContent !== text) put(part("stage"), text);
}

async function begin({ game, endings, conditions }) {
  const art = await loadArt(game).catch(() => artOf(game.name, null));
  const fetchReplay = async (index) => (await get("replay", { index })) ?? { fault: GONE };
  boards = new Boards(part("boards"), art);
  results = new Results(part("games"), endings, fetchReplay, () => art);
  put(
    part("conditions"),
    Object.entries(conditions).map(([label, text]) => [html("dt", {}, label), html("dd", {}, text)]),
  );
  part("settings").hidden = false;
}

/** The tables are the report's, whose templates escape all text. What the reader has opened or scrolled stays so. */
function drawStandings({ heading, progress, tables, stamp }) {
  const element = part("tables");
  const opened = [...element.querySelectorAll("details")].map(({ id, open }) => [id, open]);
  const scrolled = [...element.querySelectorAll(".wide")].map(({ scrollLeft }) => scrollLeft);
  const focused = element.contains(document.activeElement) && focusable().indexOf(document.activeElement);
  element.innerHTML = tables;
  for (const [id, open] of opened) part(id)?.toggleAttribute("open", open);
  element.querySelectorAll(".wide").forEach((wide, index) => scrolled[index] && wide.scrollTo(scrolled[index], 0));
  if (focused !== false) focusable()[focused]?.focus({ preventScroll: true });
  document.title = put(document.querySelector("h1"), heading).textContent;
  put(part("progress"), `${progress}. Errors are 95% intervals.`);
  held.seen = stamp;
}

const focusable = () => [...part("tables").querySelectorAll("summary, [tabindex]")];

async function draw(state) {
  if (!state || state.fault || state.stage !== "playing") boards?.remove();
  if (!state) return stage === "finished" || tell("", "The run's server has ended, so this is the last that was heard.");
  stage = state.stage;
  if (state.fault) return tell("fault", sentence(state.fault));
  if (held.reading && state.reading !== held.reading) return location.reload();
  const more = state.playing > state.boards?.length;
  tell(stage, more ? `Under way, with ${state.boards.length} of ${counted(state.playing, "game")} shown.` : STAGES[stage]);
  if (state.about) await begin(state.about);
  if (!results) return;
  Object.assign(held, { reading: state.reading, rows: held.rows + state.rows.length });
  if (state.standings) drawStandings(state.standings);
  if (state.rows.length) results.add(state.rows);
  part("finished").hidden = !held.rows;
  if (stage === "playing") boards.show(state.boards);
}

for (;;) {
  const asked = performance.now();
  await draw(await get("state", held));
  // Where an answer is costly, as for a large field, it is asked for less often.
  const pause = Math.max(PAUSE_MS[stage] ?? PAUSE_MS.other, Math.min(4 * (performance.now() - asked), 2000));
  await new Promise((done) => setTimeout(done, pause));
}
