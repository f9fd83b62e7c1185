// What the games' setup editors share.

import { Board, markTargets } from "../shared/board.js";
import { html, put } from "../shared/dom.js";
import { listen } from "../shared/gestures.js";

export const cellName = (x, y) => `${"abcdefghijklmnopqrstuvwxyz"[x]}${y + 1}`;

/** The letters of a board field, by cell. */
export function readRanks(field) {
  const ranks = field
    .split("/")
    .reverse()
    .map((rank) => rank.replace(/\d+/g, (run) => " ".repeat(run)));
  return new Map(
    ranks
      .flatMap((rank, y) => [...rank].map((letter, x) => [cellName(x, y), letter]))
      .filter(([, letter]) => letter !== " "),
  );
}

export function writeRanks(letters, files, ranks) {
  const row = (y) =>
    Array.from({ length: files }, (_, x) => letters.get(cellName(x, y)) ?? " ")
      .join("")
      .replace(/ +/g, (run) => run.length);
  return Array.from({ length: ranks }, (_, y) => row(y))
    .reverse()
    .join("/");
}

/** Exchanges what a map has for two keys, where either may have nothing. */
export function exchange(map, a, b) {
  for (const [key, value] of [
    [a, map.get(b)],
    [b, map.get(a)],
  ]) {
    if (value === undefined) map.delete(key);
    else map.set(key, value);
  }
}

/** A board on which one player sets up. Ranks from `open` upwards are behind a screen, which takes the room of one. */
export class Workbench {
  constructor(art, { files, ranks, open = ranks, grounds, mirrored = false }, gestures) {
    Object.assign(this, { files, ranks, open, grounds, mirrored, board: new Board(art), tools: html("div") });
    for (const root of [this.board.element, this.tools]) listen(root, gestures);
    if (open < ranks)
      put(
        this.board.floating,
        html(
          "div",
          { class: "screen", style: { height: `${100 / (open + 1)}%` } },
          "Your opponent sets up behind this screen",
        ),
      );
  }

  /** `groundOf(name, x, y)` is a key of the grounds, and `selected` lists targets. */
  draw(groundOf, pieces, selected = []) {
    const count = (length) => Array.from({ length }, (_, index) => index);
    const files = this.mirrored ? count(this.files).reverse() : count(this.files);
    const cells = count(this.open).flatMap((y) =>
      files.map((file, x) => ({ name: cellName(file, y), x, y, ground: groundOf(cellName(file, y), file, y) })),
    );
    this.board.draw({
      columns: files.map((file) => cellName(file, 0)[0]),
      rows: count(Math.min(this.ranks, this.open + 1)).map((y) => (y < this.open ? y + 1 : "")),
      cells,
      grounds: this.grounds,
      pieces,
    });
    for (const root of [this.board.element, this.tools])
      markTargets(root, new Map(selected.map((target) => [target, ["selected"]])));
  }

  get parts() {
    return { board: this.board.element, tools: this.tools };
  }
}
