// The pieces that a player has won, and the choosing of the next.

import { ask, attempt } from "../shared/api.js";
import { openDialog, problemLine } from "../shared/dialog.js";
import { button, html, put, redraw } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { drawKey, drawPortrait } from "../shared/portrait.js";
import { openNewGame } from "./new-game.js";

export async function openCollection(room) {
  const [content, problem] = [html("div"), problemLine()];
  // A free game's roster need not be the collection's.
  const kind = room.link.saved.stake ? room.kind : { game: room.game.name };
  const update = async (question, details) => {
    if (await attempt(problem, async () => draw(await ask(question, { ...kind, ...details }))))
      return room.link.refresh();
    put(
      content,
      button("Try again", () => update("collection")),
    );
  };
  const drawPrize = ({ item, piece, next, held, offer, needs, affordable }) =>
    html(
      "div",
      { class: held ? "prize held" : "prize" },
      drawPortrait(room.art, (affordable && next) || piece),
      html(
        "div",
        {},
        html("span", { class: "likeness" }, room.art.piece((affordable && next) || piece)),
        html("b", {}, item),
        html("small", { class: "dim" }, held ? ` Level ${held}` : [" ", icon("lock"), "Locked"]),
        html("p", {}, piece.look.role && `Replaces a ${piece.look.role}. `, ((affordable && next) || piece).help),
        affordable
          ? button(offer, () => update("collection/claim", { item, held }), {
              class: "primary",
              "aria-label": `${offer}: ${item}`,
              "data-key": item,
            })
          : html(
              "small",
              { class: "dim" },
              !offer ? "Complete" : needs ? `Next: beat level ${needs}` : "Next: any win",
            ),
      ),
    );
  const draw = ({ prizes, wins }) =>
    redraw(
      content,
      html(
        "p",
        { role: "status" },
        wins.length
          ? [
              html("b", {}, `You have ${wins.length === 1 ? "a win" : `${wins.length} wins`} to spend`),
              `, against level ${wins.join(", ")}.`,
            ]
          : "The standard set is always yours. Each collection game that you win against the engine earns you a piece or an upgrade.",
      ),
      drawKey(),
      [...new Set(prizes.map((prize) => prize.group))].map((group) => [
        html("h3", {}, group),
        html("div", { class: "prizes" }, prizes.filter((prize) => prize.group === group).map(drawPrize)),
      ]),
    );
  await update("collection");
  const play = button("Play a collection game", () => openNewGame(room, { mode: "white", start: "collection" }));
  openDialog("Your collection", "wide", problem, content, html("footer", {}, play));
}
