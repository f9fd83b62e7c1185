// The screen where setups are made, or a position. It leads each person through each step while the engines choose.
// A game's editor.js gives the steps; checking, undoing, suggesting and saving are done for it.
//
// A step is { title, help, open, mount, adopt, adopted }. In an `open` one the other player's setup may be seen.
// mount({ art, kit, side, token, other, owned, memory, onChange }) returns { board, tools }, and calls onChange with each
// new token. It is called afresh after an undo, with the same `memory`, an object for it to keep its tool in.
// adopt(current, offered), if there is one, says what to take from another setup, and `adopted` tells the person so.

import { Refusal, ask } from "../shared/api.js";
import { importScript } from "../shared/game-files.js";
import { closeDialog } from "../shared/dialog.js";
import { PLAYERS, button, html, put, recoverFocus, sentence, toast } from "../shared/dom.js";
import { askEngine, seatOf, stopEngines } from "../shared/engines.js";
import { isEngine } from "../shared/players.js";
import { EditorTurn } from "./editor-turn.js";
import * as plainEditor from "./plain-editor.js";
import { positionStep } from "./position-editor.js";

export class SetupScreen {
  static async load(room) {
    const { game, kind, link } = room;
    const { draft, players } = link.saved;
    if (draft.kind === "position") {
      const step = game.editable ? positionStep : plainEditor.fenStep;
      const [{ token }, { palette }] = await Promise.all([
        ask("sketch/from-fen", { ...kind, fen: "startpos" }),
        ask("sketch/palette", { ...kind, token: draft.tokens[0] }),
      ]);
      return new SetupScreen(room, [{ step, side: 0 }], { kit: { palette }, first: [token] });
    }
    const [{ steps }, supplies] = await Promise.all([
      game.files.includes("editor.js") ? importScript(game, "editor.js") : plainEditor,
      ask("setup/kit", { ...kind, collecting: draft.kind === "collection" }),
    ]);
    const people = [0, 1].filter((side) => !isEngine(players[side]));
    return new SetupScreen(
      room,
      steps.flatMap((step) => people.map((side) => ({ step, side }))),
      supplies,
    );
  }

  /** `supplies` are the editor's kit, what the player owns, and the token that each side starts from. */
  constructor(room, turns, supplies) {
    Object.assign(this, { room, link: room.link, turns, supplies, choosing: new Set() });
    this.present = null; // the side whose player is at the screen
    this.editor = null;
    this.element = html("div", { class: "table setup", "data-id": room.link.id });
  }

  start() {
    this.link.start({ onUpdate: () => this.update(), onBusy: (busy) => this.element.setAttribute("aria-busy", busy) });
  }

  close() {
    this.link.close();
    stopEngines();
  }

  press(key) {
    return this.editor?.press(key);
  }

  get draft() {
    return this.link.saved.draft;
  }

  update() {
    const { draft, link, turns } = this;
    if (!draft) return this.room.reopen();
    const sides = draft.kind === "position" ? [0] : [0, 1];
    const missing = sides.filter((side) => draft.tokens[side] === null);
    if (!link.trouble) missing.forEach((side) => this.choose(side));
    const { step, side } = turns[draft.turn] ?? {};
    const isShared = new Set(turns.map((turn) => turn.side)).size > 1;
    if (!step) return this.begin(missing);
    if (isShared && this.present !== side) return this.handOver(side);
    if (missing.includes(side) || (step.open && missing.length)) return this.wait("The setups are being chosen…");
    if (this.editor?.turn !== draft.turn) {
      Object.assign(this, { curtain: null, editor: new EditorTurn(this, draft.turn) });
      put(this.element, this.editor.parts);
      this.editor.heading.focus({ preventScroll: true });
    }
    this.editor.update();
  }

  async choose(side) {
    const { link, room, choosing } = this;
    const player = link.saved.players[side];
    let token = this.supplies.first[side];
    if (choosing.has(side)) return;
    choosing.add(side);
    try {
      if (isEngine(player))
        token = (await askEngine(seatOf(side), { job: "setup", ...room.kind, side, ...player })).setup;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.temporary) {
        choosing.delete(side);
        link.trouble = error.message;
        return this.update();
      }
      toast(`${PLAYERS[side]} gets the standard setup: ${error.message}`);
    }
    await link.change("offer", { side, token });
    choosing.delete(side);
  }

  /** The same person's turn before this one, or -1. */
  turnBefore(turn) {
    return this.turns.findLastIndex(({ side }, index) => index < turn && side === (this.turns[turn]?.side ?? side));
  }

  goToTurn(to) {
    const { turn } = this.draft;
    this.refusal = null;
    return this.link.change("go_to_turn", { turn, to, afresh: to < turn && !this.turns[to].step.open });
  }

  async begin(missing) {
    const { link, draft } = this;
    if (this.refusal) {
      const back = this.turnBefore(draft.turn);
      const retry = () => {
        this.refusal = null;
        link.refresh();
      };
      const ways = [["Try again", retry], back >= 0 && ["Back to the editor", () => this.goToTurn(back)]];
      return this.drawCurtain("The game cannot begin", sentence(this.refusal.message), ways);
    }
    this.wait("Laying out the board…");
    if (missing.length || link.trouble || this.beginning) return;
    this.beginning = true;
    this.refusal = await link.change("begin");
    this.beginning = false;
    if (this.refusal && !link.closed) this.update();
  }

  wait(headline) {
    const { link } = this;
    if (link.trouble)
      this.drawCurtain("The game is held up", sentence(link.trouble), [["Try again", () => link.refresh()]]);
    else this.drawCurtain(headline, "", []);
  }

  handOver(side) {
    const arrive = () => {
      this.present = side;
      this.update();
    };
    const words = `Setups are secret. ${PLAYERS[1 - side]}, look away!`;
    this.drawCurtain(`${PLAYERS[side]}'s turn to set up`, words, [[`I am ${PLAYERS[side]}`, arrive]], side);
  }

  drawCurtain(headline, words, ways, side) {
    if (this.curtain === headline + words) return;
    Object.assign(this, { curtain: headline + words, editor: null });
    closeDialog();
    put(
      this.element,
      html(
        "div",
        { class: "curtain" },
        side !== undefined && html("span", { class: `swatch side-${side}` }),
        html("h1", {}, headline),
        html("p", { role: "status" }, words),
        ways.filter(Boolean).map(([label, action], index) => button(label, action, { class: index ? "" : "primary" })),
        html("a", { href: "#" }, "Finish later"),
      ),
    );
    recoverFocus();
  }
}
