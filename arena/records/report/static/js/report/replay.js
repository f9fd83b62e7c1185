// One game, ply by ply, from the changes that replays.py lists. Scores are White's.

import { markTargets } from "../shared/board.js";
import { effectMarks } from "../shared/display.js";
import { PLAYERS } from "../shared/dom.js";
import { scoreText, shareOf } from "../shared/graph.js";

export const numbered = ({ number, side }) => `${number}${side ? "…" : "."}`;

function afterChanges(changes, ply) {
  const state = new Map();
  for (const change of changes.slice(0, ply + 1))
    for (const [name, value] of Object.entries(change)) {
      if (value === null) state.delete(name);
      else state.set(name, value);
    }
  return [...state].sort(([a], [b]) => (a < b ? -1 : 1));
}

export class Replay {
  constructor(data, names) {
    Object.assign(this, { data, names });
    const { turns } = data.changes;
    let { number } = data;
    this.moves = data.moves.map((text, index) => {
      const [side, given] = [turns[index], data.scores[index]];
      const sign = side ? -1 : 1;
      const score = given === null ? null : given.mate === undefined ? { cp: sign * given } : { mate: sign * given.mate };
      if (index && side <= turns[index - 1]) number++;
      return { ply: index + 1, text, side, number, score, note: data.notes[index] };
    });
  }

  viewAt(ply) {
    const { changes, kinds, grounds, flips } = this.data;
    const [columns, rows] = changes.axes.slice(0, ply + 1).findLast(Boolean) ?? [[], []];
    return {
      columns,
      rows,
      grounds,
      flips,
      cells: afterChanges(changes.cells, ply).map(([name, [x, y, ground]]) => ({ name, x, y, ground })),
      pieces: afterChanges(changes.pieces, ply).map(([place, kind]) => ({ ...kinds[kind], place })),
      effects: changes.effects[ply].map(([kind, cells, label]) => ({ kind, cells, label })),
      facts: changes.facts[ply].map(([label, value, side]) => ({ label, value, side })),
    };
  }

  /** Each player has the last score that it gave beside its name. */
  showOn(display, ply, flipped = false) {
    const players = this.names.map((name, side) => {
      const score = this.moves.slice(0, ply).findLast((move) => move.side === side)?.score;
      return { name, note: score ? scoreText(score) : PLAYERS[side] };
    });
    const isOver = ply === this.moves.length && this.data.ending;
    const view = this.viewAt(ply);
    display.show(view, { flipped, players, turn: isOver ? null : this.data.changes.turns[ply] });
    markTargets(display.element, effectMarks(view));
  }

  get hasScores() {
    return this.moves.some(({ score }) => score);
  }

  plotOn(graph) {
    const points = (side) =>
      this.moves
        .filter((move) => move.side === side && move.score)
        .map(({ ply, score }) => [ply, shareOf(score, this.data.scale)]);
    graph.draw(this.moves.length, { "of-white": points(0), "of-black": points(1) });
  }
}
