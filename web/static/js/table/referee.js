// Keeps a game going while it is open: runs the clocks, and has the engines move.
// It minds the head, whatever is on the board.

import { Refusal } from "../shared/api.js";
import { clockFaces, drawClock } from "../shared/display.js";
import { askEngine, seatOf, stopEngines } from "../shared/engines.js";
import { isEngine } from "../shared/players.js";

const TICK_MS = 100;

export class Referee {
  constructor(table) {
    this.table = table;
    this.link = table.link;
    this.faces = clockFaces();
    this.fault = null; // an engine's
    this.before = 0; // the milliseconds of this turn that were spent before `since`
    this.since = null; // while the clock runs
    this.thinking = null; // the node that an engine is thinking about
  }

  get isLive() {
    const { study, paused, outcome, deleted } = this.link.saved;
    return !(study || paused || outcome || deleted || this.fault);
  }

  /** The clocks start with the first move. */
  get isTimed() {
    return this.isLive && this.link.saved.clocks !== null && this.link.saved.head !== 0;
  }

  get spent() {
    return Math.round(this.before + (this.since === null ? 0 : performance.now() - this.since));
  }

  get spentIfRunning() {
    return this.isTimed ? this.spent : null;
  }

  /** `pause` is how long the last move takes to be seen. */
  update(pause = 0) {
    const { saved, trouble } = this.link;
    const turn = `${saved.head} ${saved.outcome?.result}`;
    this.before = turn === this.turn ? Math.max(this.spent, saved.spent) : saved.spent;
    this.since = this.isTimed && !trouble ? performance.now() : null;
    this.turn = turn;
    this.tick();
    const isWanted = this.isLive && !trouble && isEngine(saved.players[saved.turn]);
    if (this.thinking?.node === saved.head && isWanted) return;
    this.thinking = null;
    stopEngines([0, 1].map(seatOf));
    if (isWanted) this.think(saved.clocks ? 0 : pause);
  }

  /** Another tab has seen more of this turn. */
  catchUp(spent) {
    this.before += Math.max(0, spent - this.spent);
  }

  retry() {
    this.fault = null;
    this.link.refresh();
  }

  close() {
    Object.assign(this, { thinking: null, since: null });
    clearTimeout(this.timer);
  }

  get left() {
    const { clocks, turn } = this.link.saved;
    return clocks?.map((left, side) => Math.max(0, left - (side === turn ? this.spent : 0)));
  }

  tick() {
    const { left, link } = this;
    const { turn, head } = link.saved;
    clearTimeout(this.timer);
    this.faces.forEach((face, side) => {
      face.hidden = !left;
      if (left) drawClock(face, left[side], this.since !== null && side === turn);
    });
    if (this.since === null) return;
    if (left[turn] > 0) this.timer = setTimeout(() => this.tick(), TICK_MS);
    else if (!link.hasUnsent) link.change("flag", { node: head });
  }

  async think(pause) {
    const { link, table, left } = this;
    const { head, turn, players, clock } = link.saved;
    const job = (this.thinking = { node: head });
    const times = left && {
      clocks: left.map((time) => Math.max(time, 1)),
      increment: Math.round(1000 * clock.increment),
    };
    try {
      const answer = askEngine(seatOf(turn), { job: "move", ...table.positionAt(head), ...players[turn], ...times });
      const [{ move }] = await Promise.all([answer, new Promise((done) => setTimeout(done, pause))]);
      if (job !== this.thinking) return;
      const refusal = await link.change("reply", { node: head, move, spent: this.spent });
      if (refusal) throw refusal;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (job !== this.thinking) return;
      if (error.temporary) link.trouble = error.message;
      else this.fault = error.message;
    }
    if (job !== this.thinking) return;
    this.thinking = null;
    table.update();
  }
}
