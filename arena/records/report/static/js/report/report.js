// A report's games. The page holds their rows, and then a line for each with its packed replay.

import { artOf } from "../shared/artwork.js";
import { Results } from "./results.js";

const { names, endings, rows } = JSON.parse(document.getElementById("index").textContent);
const loaded = new Promise((done) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", done);
  else done();
});
let lines = null;

async function fetchReplay(index) {
  await loaded;
  try {
    lines ??= document.getElementById("replays").textContent.trim().split("\n");
    const bytes = Uint8Array.from(atob(lines[index].split(" ")[1].trim()), (letter) => letter.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  } catch {
    return { fault: "this copy of the report is damaged or cut short" };
  }
}

/** A game with no artwork has no script. */
const loadArt = async (game) => artOf(game, await import(`games/${game}/art.js`).catch(() => null));

const results = new Results(document.getElementById("games"), endings, fetchReplay, loadArt);
results.add(rows.map(([number, white, black, ...rest]) => [number, names[white], names[black], ...rest]));
