// The table's board, and the making of a move there.

import { markTargets } from "../shared/board.js";
import { Display } from "../shared/display.js";
import { findTarget, html, put, redraw } from "../shared/dom.js";
import { isPointing, listen } from "../shared/gestures.js";
import { arrow, trail } from "../shared/overlay.js";
import { drawChoice, drawPicker } from "./picker.js";
import { Selection } from "./selection.js";

export class Stage extends Display {
  /** `onMove(text, dragged)` hears a finished move, and `onSelect(place)` what is being looked at. */
  constructor(art, gauge, clocks, { onMove, onSelect }) {
    // For someone who moves with a pointer, the arrow keys step through the game, though a cell has the focus.
    super(art, clocks, () => !isPointing());
    Object.assign(this, { onMove, onSelect });
    this.loose = html("div", { class: "loose-choices" });
    put(this.arena, gauge, this.board.element, this.loose);
    listen(this.element, {
      tap: (target, byKeyboard) => this.click(target, { byKeyboard }),
      lift: (target) => this.lift(target),
      drop: (from, to) => to && this.selection.continues(to) && this.click(to, { dragged: true }),
      cancel: () => this.select([]),
      hover: (target) => this.selection && this.drawPointers(target),
    });
  }

  show(view, look) {
    Object.assign(this, { advice: null, selection: new Selection(view, look.mayMove) });
    super.show(view, look);
    this.select([]);
  }

  /** Points at a move, or with null at none. */
  advise(text) {
    const advice = this.view.moves.find((move) => move.text === text) ?? null;
    if (advice === this.advice) return;
    this.advice = advice;
    this.select(this.selection.path);
  }

  click(target, { byKeyboard, dragged }) {
    const cell = this.selection.path.findLast((name) => this.board.spots.has(name));
    const move = this.selection.click(target);
    if (move) this.selection = new Selection(this.view, false);
    this.select(this.selection.path);
    if (byKeyboard)
      (
        this.board.floating.querySelector("button") ??
        (target in this.view.choices && cell ? findTarget(this.element, cell) : null)
      )?.focus();
    if (move) this.onMove(move.text, dragged);
  }

  lift(target) {
    const draggable = this.selection
      .following([target])
      .some(({ clicks }) => clicks.length > 1 && !(clicks[1] in this.view.choices));
    if (draggable) this.select([target]);
    return draggable;
  }

  select(path) {
    const leftFrom = this.board.floating.contains(document.activeElement) && this.selection.path.at(-1);
    this.selection.path = path;
    this.drawChoices();
    if (leftFrom) findTarget(this.element, leftFrom)?.focus();
    const marks = this.selection.marks;
    for (const target of this.advice?.clicks ?? []) marks.set(target, [...(marks.get(target) ?? []), "advised"]);
    markTargets(this.element, marks);
    this.drawPointers();
    this.onSelect(path[0]);
  }

  /** Choices open at the cell that was clicked last. Those that need no cell, such as a pass, are always on offer. */
  drawChoices() {
    const { selection, board } = this;
    const after = (path) => selection.choicesAfter(path).map((target) => ({ target, ...this.view.choices[target] }));
    const cell = selection.path.findLast((name) => board.spots.has(name));
    const next = after(selection.path);
    put(board.floating, cell && next.length > 0 && drawPicker(board, cell, next));
    redraw(
      this.loose,
      (!cell && next.length ? next : after([])).map((choice) => drawChoice(this.art, choice)),
    );
  }

  drawPointers(hovered) {
    const cellsOf = (move) =>
      move.route.length ? move.route : move.clicks.filter((target) => this.board.spots.has(target));
    const { path, shown } = this.selection;
    const piece = this.view.pieces.find(({ place }) => place === path[0]);
    const aimed = shown.find((move) => move.route.length && move.clicks[path.length] === hovered);
    put(
      this.pointers,
      piece?.sights.map((line) => trail(this.board, line, "sight")),
      aimed && trail(this.board, aimed.route, "route"),
      this.advice && cellsOf(this.advice).length > 0 && arrow(this.board, cellsOf(this.advice), "advice"),
    );
  }
}
