// Draws a view's cells and pieces. Whatever can be clicked has a data-target.

import { PLAYERS, calm, findTarget, html, put, recoverFocus, redraw, svg } from "./dom.js";

export const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const contents = new WeakMap(); // what each cell shows

export class Board {
  /** `takesArrows()` says whether the arrow keys go from cell to cell just now. */
  constructor(art, takesArrows = () => true) {
    this.art = art;
    this.cells = html("div", {
      class: "cells",
      onkeydown: (event) => takesArrows() && this.walk(event),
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
    this.height = height;
    this.spots = new Map(view.cells.map((cell) => [cell.name, spot(cell)]));
    this.element.hidden = !view.cells.length;
    this.element.style.setProperty("--columns", width);
    this.element.style.setProperty("--rows", height);
    this.overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const hadFocus = this.cells.contains(document.activeElement);
    const frame = JSON.stringify([view.columns, view.rows, flipped]);
    const names = (labels, reversed) =>
      (reversed ? labels.toReversed() : labels).map((label) => html("span", {}, label));
    if (frame !== this.frame) {
      put(this.columns, names(view.columns, flipped));
      put(this.rows, names(view.rows, !flipped));
    }
    const shape = frame + [...this.spots.keys()];
    if (shape !== this.shape)
      redraw(
        this.cells,
        view.cells.map(({ name }) => this.emptyCell(name)),
      );
    Object.assign(this, { frame, shape });
    const pieces = new Map(view.pieces.map((piece) => [piece.place, piece]));
    view.cells.forEach((cell, index) =>
      this.fill(this.cells.children[index], cell, view.grounds[cell.ground], pieces.get(cell.name)),
    );
    this.rove(findTarget(this.cells, this.entry ?? "") ?? this.cells.firstChild);
    if (hadFocus) recoverFocus();
  }

  emptyCell(name) {
    const [column, row] = this.spots.get(name);
    return html("button", {
      type: "button",
      tabindex: -1,
      "data-target": name,
      style: { "grid-area": `${row + 1} / ${column + 1}` },
    });
  }

  /** Only the cells that have changed are drawn again, which keeps a move quick on a phone. */
  fill(element, cell, ground, piece) {
    const content = JSON.stringify([cell.ground, piece]);
    if (contents.get(element) === content) return;
    contents.set(element, content);
    element.className = `cell ground-${cell.ground}`;
    element.setAttribute(
      "aria-label",
      [cell.name, ground.name, piece && `${PLAYERS[piece.side]} ${piece.name}`].filter(Boolean).join(", "),
    );
    put(element, this.art.ground(cell.ground), piece && this.art.piece(piece));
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
    if (element.dataset.mark === words.join(" ")) continue;
    element.dataset.mark = words.join(" ");
    element.setAttribute("aria-pressed", words.includes("selected"));
    if (words.includes("legal")) element.setAttribute("aria-description", "legal move");
    else element.removeAttribute("aria-description");
  }
}
