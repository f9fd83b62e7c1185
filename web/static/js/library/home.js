// The first screen: a card for each kind of game, and the library.

import { loadArt } from "../shared/game-files.js";
import { Board } from "../shared/board.js";
import { html } from "../shared/dom.js";
import { GameList } from "./game-list.js";

async function drawCard(game) {
  const board = new Board(await loadArt(game));
  board.draw(game.picture);
  return html(
    "a",
    { class: "game-card", href: `#${game.name}` },
    html("div", { class: "thumbnail", inert: true }, board.element),
    html("h2", {}, game.title),
    html("p", {}, game.summary),
  );
}

const drawRun = (folder, index) => html("a", { href: `runs/${index + 1}/` }, folder);

export async function homeScreen(catalogue) {
  const list = new GameList(catalogue);
  const [cards] = await Promise.all([Promise.all(catalogue.games.map(drawCard)), list.fetch()]);
  const element = html(
    "div",
    { class: list.total ? "home returning" : "home" },
    html(
      "section",
      { class: "welcome" },
      html("h1", {}, "Pick a game"),
      html("p", { class: "dim" }, "New to them? Click any piece to see how it moves, and undo as often as you like."),
      html("div", { class: "game-cards" }, cards),
      catalogue.runs.length > 0 && html("p", { class: "runs dim" }, "Follow a run:", catalogue.runs.map(drawRun)),
    ),
    list.element,
  );
  return { element, start: () => list.watch(), close: () => list.close() };
}
