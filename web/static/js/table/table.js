// The screen where a game is played: it keeps the match, asks the server what it looks like, and lets engines move.

import { reportWin } from "../setups/collection.js";
import { Refusal, ask } from "../shared/api.js";
import { PLAYERS, html } from "../shared/dom.js";
import { askEngine, seatOf, stopEngines } from "../shared/engines.js";
import { isEngine, loneSide, nameOf, noteOf, playMove, undoPoint, winnerOf } from "../shared/match.js";
import { remember } from "../shared/memory.js";
import { Analysis } from "./analysis.js";
import { Controls } from "./controls.js";
import { Inspector } from "./inspector.js";
import { MoveList } from "./move-list.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";

export class Table {
  /** `room` is the game, its artwork and the server's catalogue, and `room.start(match)` opens another table. */
  constructor(room, match) {
    Object.assign(this, { room, match, visit: 0 });
    this.analysis = new Analysis(this);
    this.inspector = new Inspector(room);
    this.stage = new Stage(room.art, this.analysis.gauge, {
      onMove: (move, dragged) => this.play(move, { slide: !dragged }),
      onSelect: (place) => this.inspector.show(this.position.view, place),
    });
    this.status = new Status(this);
    this.moveList = new MoveList(this);
    this.controls = new Controls(this);
    this.element = html(
      "div",
      { class: "table" },
      this.stage.element,
      html(
        "aside",
        { class: "panel" },
        this.status.element,
        this.controls.element,
        this.inspector.element,
        this.analysis.element,
        this.moveList.element,
        this.controls.files,
      ),
    );
  }

  /** The position that is on the board, as the server takes it. */
  get here() {
    return { game: this.room.game.name, fen: this.match.fen, moves: this.match.moves.slice(0, this.match.ply) };
  }

  get atEnd() {
    return this.match.ply === this.match.moves.length;
  }

  /** How the game ended, { result, ending }, or null while it goes on. */
  get outcome() {
    return this.position.outcome ?? this.match.verdict;
  }

  get over() {
    return this.atEnd && this.outcome !== null;
  }

  get mayMove() {
    return !this.over && !isEngine(this.match.players[this.position.turn]);
  }

  /** Shows the match as it now is. Whatever was under way for an earlier position is dropped. */
  async refresh(animation = null) {
    this.close();
    const { visit, match } = this;
    this.element.setAttribute("aria-busy", true);
    remember(`match.${this.room.game.name}`, match);
    const position = await ask("position", { ...this.here, moves: match.moves, ply: match.ply }).catch((error) =>
      this.complain(error),
    );
    if (!position || visit !== this.visit) return;
    Object.assign(this, { position, trouble: null, hinted: null, busy: false });
    this.draw();
    const pause = animation ? this.stage.animate(animation.slide) : 0;
    this.analysis.restart();
    this.element.setAttribute("aria-busy", false);
    if (this.over) this.claimWin();
    else if (this.atEnd && !this.mayMove && !match.paused) this.letEngineMove(pause);
  }

  close() {
    Object.assign(this, { visit: this.visit + 1, busy: true });
    stopEngines();
  }

  draw() {
    const { match, position } = this;
    const players = [0, 1].map((side) => ({ name: nameOf(match, side), note: noteOf(match, side) }));
    this.stage.show(position.view, {
      flipped: match.flipped,
      players,
      turn: this.over ? null : position.turn,
      mayMove: this.mayMove,
    });
    this.element.classList.toggle("flipped", match.flipped);
    for (const part of [this.status, this.controls, this.moveList]) part.draw();
  }

  async letEngineMove(pause) {
    const { visit } = this;
    const { turn } = this.position;
    try {
      const thinking = askEngine(seatOf(turn), { job: "move", ...this.here, ...this.match.players[turn] });
      const [{ move }] = await Promise.all([thinking, new Promise((done) => setTimeout(done, pause))]);
      if (visit === this.visit) await this.play(move);
    } catch (error) {
      this.complain(error);
    }
  }

  /** Says why the game cannot go on, and offers to try again. */
  complain(error) {
    if (!(error instanceof Refusal) || !this.position) throw error;
    this.trouble = error.message;
    this.status.draw();
  }

  async claimWin() {
    const { match } = this;
    if (!match.setups || !this.position.outcome || winnerOf(this.outcome.result) !== loneSide(match)) return;
    this.prizeWaits = await reportWin(this.room, match);
    this.status.draw();
  }

  // What the person can do. While a position is on its way these would act on the one before, so they wait.

  async play(move, animation = { slide: true }) {
    if (this.busy) return;
    playMove(this.match, move);
    await this.refresh(animation);
  }

  async goTo(ply) {
    const wanted = Math.max(0, Math.min(this.match.moves.length, ply));
    const step = wanted - this.match.ply;
    this.match.ply = wanted;
    if (step) await this.refresh(step === 1 ? { slide: true } : null);
  }

  async undo() {
    const { match } = this;
    const ply = this.atEnd && match.verdict ? match.ply : undoPoint(match, this.position.record);
    if (ply < 0) return;
    Object.assign(match, {
      moves: match.moves.slice(0, ply),
      ply,
      verdict: null,
      paused: match.players.every(isEngine),
    });
    await this.refresh();
  }

  async hint() {
    const { visit } = this;
    const { move, text } = this.analysis.best ?? (await askEngine("coach", { job: "hint", ...this.here }));
    if (visit !== this.visit) return;
    this.stage.advise(move);
    this.hinted = text;
    this.status.draw();
  }

  async resign() {
    const side = loneSide(this.match) ?? this.position.turn;
    this.match.verdict = { result: side ? "1-0" : "0-1", ending: `${PLAYERS[side]} resigned` };
    await this.refresh();
  }

  async togglePause() {
    Object.assign(this.match, { paused: !this.match.paused, ply: this.match.moves.length });
    await this.refresh();
  }

  flip() {
    this.match.flipped = !this.match.flipped;
    remember(`match.${this.room.game.name}`, this.match);
    if (!this.busy) this.draw();
  }
}
