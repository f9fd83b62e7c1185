// What the selected piece is and how it moves; while nothing is selected, how to play.

import { PLAYERS, button, html, put, svg } from "../shared/dom.js";
import { drawPrimer, openRules } from "../shared/rules.js";

const REACH = 4;

export class Inspector {
  constructor(room) {
    this.room = room;
    this.title = html("h3");
    this.body = html("div", { class: "body", "aria-live": "polite", tabindex: 0 });
    this.element = html(
      "section",
      { class: "card inspector" },
      html(
        "div",
        { class: "spread" },
        this.title,
        button("Rules", () => openRules(room), { class: "link" }),
      ),
      this.body,
    );
  }

  show(view, place) {
    const { art, game } = this.room;
    const piece = view.pieces.find((piece) => piece.place === place);
    const key = view.cells.find((cell) => cell.name === place)?.ground;
    const ground = view.grounds[key]?.help ? view.grounds[key] : null;
    const title = piece ? `${PLAYERS[piece.side]} ${piece.name}` : (ground?.name ?? "How to play");
    if (!piece && !ground && title === this.title.textContent) return;
    this.title.textContent = title;
    if (!piece && !ground) return put(this.body, html("ul", {}, drawPrimer(this.room)));
    const picture = piece
      ? drawPortrait(art, piece)
      : html("span", { class: `portrait ground-${key}` }, art.ground(key));
    put(
      this.body,
      html(
        "div",
        { class: `about game-${game.name}` },
        picture,
        html(
          "div",
          {},
          piece && html("p", {}, piece.help),
          ground && html("p", { class: "dim" }, piece && html("b", {}, `${ground.name}. `), ground.help),
        ),
      ),
    );
  }
}

/** The piece among the cells that it reaches on an empty board, or alone where that depends on the board. */
export function drawPortrait(art, piece) {
  if (!piece.diagram.length) return html("span", { class: "portrait" }, art.piece(piece));
  const side = 2 * REACH + 1;
  const squares = Array.from(
    { length: side * side },
    (_, index) => index % 2 === 0 && svg("rect", { x: index % side, y: Math.floor(index / side), width: 1, height: 1 }),
  );
  const marks = piece.diagram
    .filter(([right, forward]) => Math.max(Math.abs(right), Math.abs(forward)) <= REACH)
    .map(([right, forward, kind]) =>
      svg("circle", {
        class: kind,
        cx: REACH + right + 0.5,
        cy: REACH - forward + 0.5,
        r: kind === "shot" ? 0.36 : 0.26,
      }),
    );
  return html(
    "span",
    { class: "portrait diagram" },
    svg("svg", { viewBox: `0 0 ${side} ${side}`, "aria-hidden": true }, squares, marks),
    art.piece(piece),
  );
}
