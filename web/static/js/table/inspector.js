// What the selected piece is and how it moves; while nothing is selected, how to play.

import { PLAYERS, button, html, put } from "../shared/dom.js";
import { drawKey, drawPortrait } from "../shared/portrait.js";
import { drawPrimer, openRules } from "../shared/rules.js";

export { drawPortrait }; // games' editors import it from here

export class Inspector {
  constructor(room) {
    this.room = room;
    this.title = html("h2");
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

  /** Says whether there is anything to tell of the place. */
  show(view, place) {
    const { art, game } = this.room;
    const piece = view.pieces.find((piece) => piece.place === place);
    const key = view.cells.find((cell) => cell.name === place)?.ground;
    const ground = view.grounds[key]?.help ? view.grounds[key] : null;
    const title = piece ? `${PLAYERS[piece.side]} ${piece.name}` : (ground?.name ?? "How to play");
    if (!piece && !ground && title !== this.title.textContent) put(this.body, html("ul", {}, drawPrimer(this.room)));
    this.title.textContent = title;
    if (!piece && !ground) return false;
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
          piece && drawKey(piece),
        ),
      ),
    );
    return true;
  }
}
