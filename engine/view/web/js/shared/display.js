// A board with a player on either side of it, for looking at. The table's stage adds the making of moves.

import { Board } from "./board.js";
import { PLAYERS, html, put, redraw, svg } from "./dom.js";
import { drawEffects, playEffects } from "./overlay.js";

const SHORT_OF_TIME_MS = 10_000;

export class Display {
  constructor(art, clocks = [], takesArrows = () => false) {
    Object.assign(this, { art, clocks });
    this.board = new Board(art, takesArrows);
    this.bars = ["far", "near"].map((end) => html("div", { class: `player ${end}` }));
    this.reserves = ["far", "near"].map((end) => html("div", { class: `reserve ${end}` }));
    this.board.element.append(...this.reserves);
    this.pointers = svg("g");
    this.arena = html("div", { class: "arena" }, this.board.element);
    this.element = html("section", { class: "stage" }, this.bars[0], this.arena, this.bars[1]);
  }

  /** `players` are names and notes, White's first; `turn` is null once the game is over. */
  show(view, { flipped, players, turn }) {
    this.view = view;
    this.board.draw(view, flipped && view.flips);
    put(this.board.overlay, drawEffects(this.board, view), this.pointers);
    this.bars.forEach((bar, index) => {
      const side = flipped ? index : 1 - index;
      bar.classList.toggle("to-move", side === turn);
      redraw(bar, this.drawPlayer(side, players[side]));
      redraw(this.reserves[index], this.drawReserve(side));
    });
    // The room for reserves stays once it has been needed, so that the board does not shift.
    if (this.reserves.some((reserve) => reserve.firstChild)) this.board.element.classList.add("flanked");
  }

  animate(slide) {
    return playEffects(this.board, this.view, slide);
  }

  drawPlayer(side, { name, note }) {
    return [
      html("span", { class: `swatch side-${side}`, title: PLAYERS[side] }),
      html("span", { class: "who" }, html("b", {}, name), html("small", {}, note)),
      html("span", { class: "facts" }, this.view.facts.filter((fact) => fact.side === side).map(drawFact)),
      this.clocks[side],
    ];
  }

  drawReserve(side) {
    const slot = (piece) =>
      html(
        "button",
        {
          type: "button",
          class: "slot",
          "data-target": piece.place,
          "aria-label": `${PLAYERS[side]}'s reserve: ${piece.name}`,
        },
        this.art.piece(piece),
      );
    return this.view.pieces.filter((piece) => piece.side === side && !this.board.spots.has(piece.place)).map(slot);
  }
}

export const drawFact = ({ label, value }) => html("span", { class: "fact" }, label, " ", html("b", {}, value));

/** For each cell that the last move touched, the words that style it. */
export function effectMarks({ effects }) {
  const marks = new Map();
  const add = (cell, word) => marks.set(cell, [...(marks.get(cell) ?? []), word]);
  for (const { kind, cells } of effects) {
    if (kind === "check") add(cells[0], "check");
    else if (["move", "capture", "shot", "swap", "place"].includes(kind))
      for (const cell of [cells[0], cells.at(-1)]) add(cell, "last");
  }
  return marks;
}

export const clockFaces = () =>
  PLAYERS.map((player) => html("span", { class: "clock", role: "timer", "aria-label": `${player}'s clock` }));

export function drawClock(face, milliseconds, isRunning) {
  const seconds = Math.floor(milliseconds / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  const text = parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
  const isShort = milliseconds < SHORT_OF_TIME_MS;
  face.textContent = isShort ? `${text}.${Math.floor(milliseconds / 100) % 10}` : text;
  face.classList.toggle("running", isRunning);
  face.classList.toggle("short", isShort);
}
