// Draws a view's cells and pieces. Whatever can be clicked has a data-target.

import { PLAYERS, calm, findTarget, html, put, redraw, svg } from "./dom.js";

const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  constructor(art) {
    this.art = art;
    this.cells = html("div", {
      class: "cells",
      onkeydown: (event) => this.walk(event),
      onfocusin: (event) => this.rove(event.target),
    });
    this.overlay = svg("svg", { class: "overlay", "aria-hidden": true });
    this.floating = html("div", { class: "floating" });
    this.surface = html("div", { class: "surface" }, this.cells, this.overlay, this.floating);
    this.columns = html("div", { class: "column-names", "aria-hidden": true });
    this.rows = html("div", { class: "row-names", "aria-hidden": true });
    this.element = html(
      "div",
      { class: `board game-${art.name}`, role: "group", "aria-label": "Board" },
      this.surface,
      this.columns,
      this.rows,
    );
  }

  draw(view, flipped = false) {
    const [width, height] = [view.columns.length, view.rows.length];
    const spot = ({ x, y }) => (flipped ? [width - 1 - x, y] : [x, height - 1 - y]);
    this.spots = new Map(view.cells.map((cell) => [cell.name, spot(cell)]));
    this.element.hidden = !view.cells.length;
    this.element.style.setProperty("--columns", width);
    this.element.style.setProperty("--rows", height);
    this.overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const names = (labels, reversed) =>
      (reversed ? labels.toReversed() : labels).map((label) => html("span", {}, label));
    put(this.columns, names(view.columns, flipped));
    put(this.rows, names(view.rows, !flipped));
    const pieces = new Map(view.pieces.map((piece) => [piece.place, piece]));
    redraw(
      this.cells,
      view.cells.map((cell) => this.drawCell(cell, view.grounds[cell.ground], pieces.get(cell.name))),
    );
    this.rove(findTarget(this.cells, this.entry ?? "") ?? this.cells.firstChild);
  }

  drawCell(cell, ground, piece) {
    const [column, row] = this.spots.get(cell.name);
    const label = [cell.name, ground.name, piece && `${PLAYERS[piece.side]} ${piece.name}`].filter(Boolean).join(", ");
    const attributes = {
      type: "button",
      class: `cell ground-${cell.ground}`,
      tabindex: -1,
      "data-target": cell.name,
      "aria-label": label,
    };
    return html(
      "button",
      { ...attributes, style: { "grid-area": `${row + 1} / ${column + 1}` } },
      this.art.ground(cell.ground),
      piece && this.art.piece(piece),
    );
  }

  /** The middle of a cell in the overlay's units, which are cells. */
  middle(name) {
    return this.spots.get(name).map((index) => index + 0.5);
  }

  /** Animates the piece on a cell. */
  animate(name, keyframes, options) {
    if (!calm())
      findTarget(this.cells, name)
        ?.querySelector(".piece")
        ?.animate(keyframes, { easing: "ease-out", fill: "backwards", ...options });
  }

  /** Tab stops at one cell only: the one that last had the focus. */
  rove(cell) {
    this.cells.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    cell?.setAttribute("tabindex", 0);
    this.entry = cell?.dataset.target;
  }

  /** An arrow key goes to the nearest cell that way, which need not be a neighbour on a table with gaps. */
  walk(event) {
    const step = ARROW_KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = this.spots.get(event.target.dataset.target);
    const ahead = [...this.spots]
      .map(([name, [toX, toY]]) => ({
        name,
        along: (toX - x) * step[0] + (toY - y) * step[1],
        aside: Math.abs((toX - x) * step[1] + (toY - y) * step[0]),
      }))
      .filter(({ along }) => along > 0)
      .sort((a, b) => a.aside - b.aside || a.along - b.along);
    if (ahead.length) findTarget(this.cells, ahead[0].name).focus();
  }
}

/** Gives each target under the root the words that `marks` has for it, as its data-mark. */
export function markTargets(root, marks) {
  for (const element of root.querySelectorAll("[data-target]")) {
    const words = marks.get(element.dataset.target) ?? [];
    element.dataset.mark = words.join(" ");
    element.setAttribute("aria-pressed", words.includes("selected"));
    if (words.includes("legal")) element.setAttribute("aria-description", "legal move");
    else element.removeAttribute("aria-description");
  }
}
