// The clicks made so far towards a move. Which clicks make which move is the view's to say.

import { effectMarks } from "../shared/display.js";

export class Selection {
  constructor(view, mayMove) {
    this.view = view;
    this.moves = mayMove ? view.moves : [];
    this.path = [];
  }

  following(path, moves = this.moves) {
    return moves.filter((move) => path.every((target, index) => move.clicks[index] === target));
  }

  /** The move that this click completes, if any. A click that leads nowhere starts again from there. */
  click(target) {
    if (this.path.length && this.continues(target)) this.path.push(target);
    else this.path = this.path.at(-1) === target ? [] : [target];
    return this.path.length
      ? this.following(this.path).find((move) => move.clicks.length === this.path.length)
      : undefined;
  }

  continues(target) {
    return this.following([...this.path, target]).length > 0;
  }

  /** The keys of the view's choices that may be clicked after a path. */
  choicesAfter(path) {
    const next = this.following(path).map((move) => move.clicks[path.length]);
    return [...new Set(next)].filter((target) => target in this.view.choices);
  }

  /** The moves of the selected piece, whoever's turn it is. */
  get shown() {
    return this.path.length ? this.following(this.path, [...this.view.moves, ...this.view.threats]) : [];
  }

  /** For each target, the words that style it. */
  get marks() {
    const marks = effectMarks(this.view);
    const add = (target, ...words) => marks.set(target, [...(marks.get(target) ?? []), ...words]);
    for (const target of new Set(this.moves.map((move) => move.clicks[0]))) add(target, "ready");
    for (const target of this.path) add(target, "selected");
    const legal = this.following(this.path).length > 0;
    for (const move of this.shown) add(move.clicks[this.path.length], legal ? "legal" : "threat", move.kind);
    return marks;
  }
}
