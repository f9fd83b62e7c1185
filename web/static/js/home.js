// The first screen: a card for each game.

import { loadArt } from "./shared/artwork.js";
import { Board } from "./shared/board.js";
import { html } from "./shared/dom.js";

export async function homeScreen({ games }) {
  const cards = await Promise.all(
    games.map(async (game) => {
      const board = new Board(await loadArt(game));
      board.draw(game.picture);
      return html(
        "a",
        { class: "game-card", href: `#${game.name}` },
        html("div", { class: "thumbnail", inert: true }, board.element),
        html("h2", {}, game.title),
        html("p", {}, game.summary),
      );
    }),
  );
  const element = html(
    "div",
    { class: "home" },
    html("h1", {}, "Pick a game"),
    html("p", { class: "dim" }, "New to them? Click any piece to see how it moves, and undo as often as you like."),
    html("div", { class: "game-cards" }, cards),
  );
  return { element, close() {} };
}
