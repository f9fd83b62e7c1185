// Whose turn it is and what they must do, or how the game ended.

import { openCollection } from "../setups/collection.js";
import { openNewGame } from "../setups/new-game.js";
import { PLAYERS, button, html, redraw } from "../shared/dom.js";
import { isEngine, loneSide, nameOf, winnerOf } from "../shared/match.js";
import { drawFact } from "./stage.js";

export class Status {
  constructor(table) {
    this.table = table;
    this.element = html("section", { class: "card status", role: "status" });
  }

  draw() {
    const { match, position, room, over, trouble, prizeWaits } = this.table;
    const [headline, detail] = over ? this.ending() : this.turn();
    const last = position.record[match.ply - 1];
    const events = [...new Set(position.view.effects.map((effect) => effect.label))].filter(Boolean);
    this.element.classList.toggle("over", over);
    redraw(
      this.element,
      last && html("span", { class: "unseen" }, `${PLAYERS[last.side]} played ${last.text}.`),
      html(
        "div",
        { class: "spread" },
        html("h2", {}, headline),
        html("span", { class: "facts" }, position.view.facts.filter((fact) => fact.side === null).map(drawFact)),
      ),
      html(
        "p",
        { class: trouble ? "problem" : "" },
        trouble ?? [!over && events.length > 0 && html("b", {}, events.join(" "), " "), detail],
      ),
      trouble && button("Try again", () => this.table.refresh()),
      over && prizeWaits && button("Choose your prize", () => openCollection(room), { class: "primary" }),
      over && button("Play again", () => openNewGame(room), { class: prizeWaits ? "" : "primary" }),
    );
  }

  ending() {
    const { match, outcome } = this.table;
    const winner = winnerOf(outcome.result);
    const reason = outcome.ending && `${outcome.ending[0].toUpperCase()}${outcome.ending.slice(1)}.`;
    if (winner === null) return ["Draw", reason];
    return [winner === loneSide(match) ? "You win!" : `${PLAYERS[winner]} wins`, reason];
  }

  turn() {
    const { match, position, atEnd, trouble, hinted } = this.table;
    const { turn, view } = position;
    if (trouble) return ["The game is held up", ""];
    if (!atEnd && !hinted)
      return [
        `${PLAYERS[turn]} to move`,
        `Ply ${match.ply} of ${match.moves.length}. The arrow keys step through the game.`,
      ];
    if (!isEngine(match.players[turn]))
      return [
        loneSide(match) === turn ? "Your move" : `${PLAYERS[turn]} to move`,
        hinted ? `Try ${hinted}` : view.prompt || "Click or drag a piece.",
      ];
    return match.paused
      ? ["Paused", `${PLAYERS[turn]} is to move.`]
      : [`${nameOf(match, turn)} is thinking…`, `${PLAYERS[turn]} is to move.`];
  }
}
