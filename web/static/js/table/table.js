// The screen where a game is played or studied. It shows what the library has, and turns clicks into changes.

import { createGame, openGame } from "../library/game-link.js";
import { usualOpponent } from "../setups/new-game.js";
import { ask } from "../shared/api.js";
import { html, toast } from "../shared/dom.js";
import { stopEngines } from "../shared/engines.js";
import { recallInTab, rememberInTab } from "../shared/memory.js";
import { PERSON, isEngine, loneSide, noteOf } from "../shared/players.js";
import { Analysis } from "./analysis.js";
import { Controls } from "./controls.js";
import { Inspector } from "./inspector.js";
import { MoveList } from "./move-list.js";
import { Referee } from "./referee.js";
import { Review } from "./review.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";
import { lineAfter, movesTo, pathTo, siblingsOf, wasPlayed } from "./tree.js";

export class Table {
  constructor(room) {
    const { link } = room;
    Object.assign(this, { room, link });
    this.flipped = recallInTab(`flipped.${link.id}`) ?? loneSide(link.saved) === 1;
    this.preview = null; // a best line on the board: { plies, length, position }
    this.hinted = null;
    this.referee = new Referee(this);
    this.analysis = new Analysis(this);
    this.review = new Review(this);
    this.inspector = new Inspector(room);
    this.stage = new Stage(room.art, this.analysis.gauge, this.referee.faces, {
      onMove: (move, dragged) => this.play(move, dragged),
      onSelect: (place) => this.element.classList.toggle("inspecting", this.inspector.show(this.stage.view, place)),
    });
    this.status = new Status(this);
    this.moveList = new MoveList(this);
    this.controls = new Controls(this);
    const { toolbar, tabs, menu } = this.controls;
    this.element = html(
      "div",
      { class: "table play", "data-id": link.id, "data-tab": this.controls.tab },
      html("h1", { class: "unseen" }, room.game.title),
      this.stage.element,
      html("div", { class: "wing left" }, this.status.element, tabs, this.review.element, this.inspector.element, menu),
      html("div", { class: "wing right" }, this.analysis.element, this.moveList.element, toolbar),
    );
  }

  start() {
    this.link.start({
      onUpdate: (change) => this.update(change),
      onBusy: (busy) => this.element.setAttribute("aria-busy", busy),
      spent: () => this.referee.spentIfRunning,
      onSpent: (spent) => this.referee.catchUp(spent),
    });
  }

  close() {
    this.review.stop();
    this.link.close();
    this.referee.close();
    stopEngines();
  }

  get saved() {
    return this.link.saved;
  }

  /** The node on the board. */
  get node() {
    return this.link.position.node;
  }

  get atHead() {
    return this.node === this.saved.head;
  }

  /** A node's position, as the server takes it. */
  positionAt(node) {
    return { ...this.room.kind, fen: this.saved.fen, moves: movesTo(this.saved.tree, node) };
  }

  /** Away from the head, and once the game is over, a person may try moves for either side. */
  get mayMove() {
    const { saved, link } = this;
    const isEnginesTurn = this.atHead && !saved.outcome && isEngine(saved.players[saved.turn]);
    return link.position.view.moves.length > 0 && !isEnginesTurn && !this.preview && !(link.trouble && link.hasUnsent);
  }

  get mayUndo() {
    const { saved, node } = this;
    const isWatched = saved.players.every(isEngine);
    const isDecision = (step) => isWatched || !isEngine(saved.players[saved.tree.nodes[step].side]);
    if (!wasPlayed(saved, node)) return true;
    return (this.atHead && node in saved.verdicts && !saved.study) || pathTo(saved.tree, node).some(isDecision);
  }

  get mayRedo() {
    const { saved, node } = this;
    return saved.undone.length > 0 || (!this.atHead && saved.tree.nodes[node].children.length > 0);
  }

  update(change) {
    const { node, drawnNode } = this;
    if (node !== drawnNode) Object.assign(this, { preview: null, hinted: null, drawnNode: node });
    if (node !== drawnNode && this.review.picked === drawnNode) this.review.picked = null;
    this.draw();
    const isNextMove = node !== drawnNode && this.saved.tree.nodes[node].parent === drawnNode;
    const pause = isNextMove ? this.stage.animate(!change?.dragged) : 0;
    if (node !== drawnNode) this.analysis.restart();
    else this.analysis.resume();
    this.referee.update(pause);
  }

  /** The board is drawn only if it has changed, so that a half-made move outlasts news from elsewhere. */
  draw() {
    const { saved, flipped, mayMove } = this;
    const position = this.preview?.position ?? this.link.position;
    const players = [0, 1].map((side) => ({ name: saved.names[side], note: noteOf(saved, side, this.room.catalogue) }));
    const look = { flipped, players, turn: position.outcome ? null : position.turn, mayMove };
    const drawn = JSON.stringify([position.node, position.fen, look]);
    if (drawn !== this.drawn) this.stage.show(position.view, look);
    this.drawn = drawn;
    this.stage.advise(this.preview ? null : this.hinted?.move);
    this.element.classList.toggle("flipped", flipped);
    this.element.classList.toggle("previewing", this.preview !== null);
    for (const part of [this.status, this.controls, this.moveList, this.review]) part.draw();
  }

  /** Says whether the key means anything here. */
  press(key) {
    const action = {
      Undo: () => this.undo(),
      Redo: () => this.redo(),
      Escape: this.preview && (() => this.showLine(null)),
      Home: () => this.step(-Infinity),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      End: () => this.step(Infinity),
      ArrowUp: () => this.stepAside(-1),
      ArrowDown: () => this.stepAside(1),
    }[key];
    if (action) action();
    return Boolean(action);
  }

  // What the person can do. A change names the node that they see, so it means the same however late it arrives.

  change(action, details = {}) {
    return this.link.change(action, { node: this.node, ...details });
  }

  async play(move, dragged = false) {
    this.drawn = null;
    await this.change("play", { move, dragged, spent: this.referee.spent });
  }

  goTo(node) {
    if (this.preview) this.showLine(null);
    return this.link.lookAt(node);
  }

  step(distance) {
    const { saved, preview } = this;
    if (preview)
      return this.showLine(preview.plies, Math.max(0, Math.min(preview.plies.length, preview.length + distance)));
    const node = this.link.look ?? saved.head;
    if (distance < 0) return node && this.goTo(distance === -1 ? saved.tree.nodes[node].parent : 0);
    const line = lineAfter(saved.tree, node);
    if (line.length) this.goTo(distance === 1 ? line[0] : line.includes(saved.head) ? saved.head : line.at(-1));
  }

  /** To the next or the previous alternative to this move. */
  stepAside(distance) {
    const siblings = siblingsOf(this.saved.tree, this.node);
    const sibling = siblings[siblings.indexOf(this.node) + distance];
    if (sibling) this.goTo(sibling);
  }

  /** In a variation nothing has been played, so there Undo and Redo only step. */
  undo() {
    const { saved } = this;
    if (!wasPlayed(saved, this.node)) return this.goTo(saved.tree.nodes[this.node].parent);
    if (this.mayUndo) this.change("undo", { head: saved.head });
  }

  redo() {
    const { saved } = this;
    if (saved.undone.length && this.atHead) this.change("redo", { head: saved.head });
    else if (saved.tree.nodes[this.node].children.length) this.step(1);
    else if (saved.undone.length) this.change("redo", { head: saved.head });
  }

  async hint() {
    const { node } = this;
    const hinted = await this.analysis.bestMove();
    if (node !== this.node) return;
    this.hinted = hinted;
    this.draw();
  }

  resign() {
    this.change("resign", { side: loneSide(this.saved) ?? this.saved.turn });
  }

  pause() {
    this.link.change("pause", { node: this.saved.head, spent: this.referee.spent });
  }

  /** A study and a finished game stay as they are, and a new game goes on from them. */
  async playOn() {
    const { saved, link, room, node } = this;
    if (!saved.study && !saved.outcome) return this.change("play_on");
    const against = [0, 1].map((side) => (side === link.position.turn ? PERSON : usualOpponent(room)));
    openGame(await createGame({ source: link.id, node, players: saved.study ? against : saved.players }));
  }

  /** A new game from before the move on the board, in which the person makes that move afresh. */
  async tryAgain() {
    const { saved, link, room } = this;
    const { parent, side } = saved.tree.nodes[this.node];
    const opponent = isEngine(saved.players[1 - side]) ? saved.players[1 - side] : usualOpponent(room);
    const players = side ? [opponent, PERSON] : [PERSON, opponent];
    openGame(await createGame({ source: link.id, node: parent, players }));
  }

  async remove() {
    const { node } = this;
    if (!(await this.change("remove"))) toast("Those moves are deleted.", ["Put back", () => this.restore(node)]);
  }

  restore(removed = this.saved.removed.at(-1).node) {
    this.change("restore", { removed });
  }

  /** Shows the position after so many plies of a best line, or with none the game again. */
  async showLine(plies, length) {
    const { node } = this;
    const wanted = (this.wantedLine = length ? { plies, length } : null);
    if (wanted) {
      const here = this.positionAt(node);
      const moves = [...here.moves, ...plies.slice(0, length).map(({ move }) => move)];
      wanted.position = await ask("position", { ...here, moves });
    }
    if (wanted !== this.wantedLine || node !== this.node) return;
    this.preview = wanted;
    this.draw();
    this.analysis.draw();
  }

  keepLine() {
    const { plies, length } = this.preview;
    this.change("add_line", { moves: plies.slice(0, length).map(({ move }) => move) });
  }

  flip() {
    this.flipped = !this.flipped;
    rememberInTab(`flipped.${this.link.id}`, this.flipped);
    this.draw();
  }
}
