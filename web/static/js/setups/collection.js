// The pieces that a player has won, and the choosing of the next.

import { ask } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { button, html, redraw } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { loneSide } from "../shared/match.js";
import { openNewGame } from "./new-game.js";

/** Counts a won game, once however often it is reported. Says whether a prize can now be chosen. */
export async function reportWin({ game }, match) {
  const { id, setups, moves, players } = match;
  const side = loneSide(match);
  const { prizes } = await ask("collection/win", {
    game: game.name,
    id,
    setups,
    moves,
    side,
    level: players[1 - side].level,
  });
  return prizes.some((prize) => prize.affordable);
}

export async function openCollection(room) {
  const game = room.game.name;
  const content = html("div");
  const claim = async (item) => draw(await ask("collection/claim", { game, item }));
  const drawPrize = ({ item, piece, held, offer, needs, affordable }) =>
    html(
      "div",
      { class: held ? "prize held" : "prize", title: piece.help },
      room.art.piece(piece),
      html("b", {}, item),
      html("small", {}, held ? `Level ${held}` : [icon("lock"), "Locked"]),
      affordable
        ? button(offer, () => claim(item), { class: "primary", "aria-label": `${offer}: ${item}` })
        : html("small", { class: "dim" }, !offer ? "Complete" : needs ? `Next: beat level ${needs}` : "Next: any win"),
    );
  const draw = ({ prizes, wins }) =>
    redraw(
      content,
      html(
        "p",
        {},
        wins.length
          ? [
              html("b", {}, `You have ${wins.length === 1 ? "a win" : `${wins.length} wins`} to spend`),
              `, against level ${wins.join(", ")}.`,
            ]
          : "The standard set is always yours. Each collection game that you win against the engine earns you a piece or an upgrade.",
      ),
      [...new Set(prizes.map((prize) => prize.group))].map((group) => [
        html("h3", {}, group),
        html("div", { class: "prizes" }, prizes.filter((prize) => prize.group === group).map(drawPrize)),
      ]),
    );
  draw(await ask("collection", { game }));
  openDialog(
    "Your collection",
    "wide",
    content,
    html(
      "footer",
      {},
      button("Play a collection game", () => openNewGame(room, { mode: "white", start: "collection" })),
    ),
  );
}
