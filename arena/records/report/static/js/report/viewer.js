// The dialog in which a finished game is replayed.

import { Display } from "../shared/display.js";
import { button, enable, html, put, sentence } from "../shared/dom.js";
import { Graph, scoreText } from "../shared/graph.js";
import { iconButton } from "../shared/icons.js";
import { Replay, numbered } from "./replay.js";

const KEYS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

export class Viewer {
  /** `beside(game, step)` is the game before or after it in the list, if there is one. */
  constructor(fetchReplay, loadArt, beside) {
    Object.assign(this, { fetchReplay, loadArt, beside, game: null, replay: null });
    this.dialog = html("dialog", {
      class: "viewer",
      "aria-labelledby": "viewed",
      tabindex: -1,
      onclose: () => this.dialog.open || this.leave(),
      onkeydown: (event) => this.press(event),
    });
    document.body.append(this.dialog);
  }

  /** With no game, it closes. */
  async open(game = null) {
    if (game === this.game) return;
    Object.assign(this, { game, replay: null });
    if (!game) return this.dialog.close();
    if (!this.dialog.open) {
      this.fill(html("p", { class: "faint" }, "Loading…"));
      this.dialog.showModal();
      this.dialog.focus();
    }
    const data = await this.fetchReplay(game.index);
    const art = !data.fault && (await this.loadArt(data.game));
    if (game !== this.game) return;
    if (data.fault) return this.fill(html("p", { class: "warning" }, sentence(`This game cannot be replayed: ${data.fault}`)));
    Object.assign(this, { replay: new Replay(data, [game.white, game.black]), display: new Display(art), flipped: false });
    this.draw(art);
    this.goTo(0);
  }

  leave() {
    if (this.game) history.replaceState(null, "", location.href.split("#")[0]);
    this.game = null;
  }

  fill(...parts) {
    const { game, dialog } = this;
    const { key } = document.activeElement.dataset;
    const turn = (step, picture, label) => {
      const other = this.beside(game, step);
      const go = () => other && location.replace(`#game-${other.number}`);
      return iconButton(picture, label, go, { "aria-disabled": !other, "data-key": picture });
    };
    const header = html(
      "header",
      {},
      html("h2", { id: "viewed" }, `Game ${game.number} `, html("span", {}, game.result.replaceAll("1/2", "½"))),
      turn(-1, "earlier", "Previous game"),
      turn(1, "later", "Next game"),
      iconButton("close", "Close", () => dialog.close()),
    );
    put(dialog, header, parts);
    (dialog.querySelector(`header [data-key="${CSS.escape(key)}"]`) ?? dialog).focus();
  }

  draw(art) {
    const { replay, game } = this;
    const step = (name, label, distance) => iconButton(name, label, () => this.goTo(this.ply + distance));
    const flip = () => {
      this.flipped = !this.flipped;
      this.goTo(this.ply);
    };
    const drawMove = (move, index) => {
      const number = move.number !== replay.moves[index - 1]?.number && html("small", {}, numbered(move));
      const label = [number, art.movePicture(move), move.text];
      return button(label, () => this.goTo(move.ply), { tabindex: -1, "data-ply": move.ply });
    };
    this.graph = new Graph("Both engines' scores for White, by ply", (ply) => this.goTo(ply));
    replay.plotOn(this.graph);
    this.remark = html("p", { class: "remark", role: "status" });
    this.moves = html(
      "div",
      { class: "moves", role: "group", "aria-label": "Moves", tabindex: 0 },
      replay.moves.map(drawMove),
      html("p", {}, sentence(replay.data.ending || game.ending)),
    );
    this.steps = [
      step("first", "To the start", -Infinity),
      step("back", "Back", -1),
      step("forward", "Forward", 1),
      step("last", "To the end", Infinity),
    ];
    this.fill(
      this.display.element,
      replay.hasScores && html("div", { class: "scores" }, this.graph.element, drawLegend(replay.names)),
      this.remark,
      this.moves,
      html("div", { class: "steps" }, this.steps, iconButton("flip", "Flip", flip)),
    );
  }

  goTo(wanted) {
    const { replay, display, moves } = this;
    const ply = Math.max(0, Math.min(replay.moves.length, wanted));
    const move = replay.moves[ply - 1];
    replay.showOn(display, ply, this.flipped);
    if (ply === this.ply + 1) display.animate(true);
    this.ply = ply;
    this.graph.pointAt(ply);
    const facts = display.view.facts.filter(({ side }) => side === null).map(({ label, value }) => `${label} ${value}`);
    const details = [move?.score && scoreText(move.score), move?.note, ...facts].filter(Boolean).join(" · ");
    put(this.remark, html("b", {}, move ? `${numbered(move)} ${move.text}` : "The start"), " ", details);
    this.steps.forEach((step, index) => enable(step, index < 2 ? ply > 0 : ply < replay.moves.length));
    moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = moves.querySelector(`[data-ply="${ply}"]`);
    current?.setAttribute("aria-current", true);
    moves.scrollTop = current ? current.offsetTop - (moves.clientHeight - current.offsetHeight) / 2 : 0;
  }

  press(event) {
    if (!this.replay || !(event.key in KEYS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.goTo(this.ply + KEYS[event.key]);
  }
}

export const drawLegend = ([white, black]) =>
  html(
    "p",
    { class: "legend" },
    html("span", { class: "of-white" }, white),
    html("span", { class: "of-black" }, black),
    html("span", {}, "Up is good for White"),
  );
