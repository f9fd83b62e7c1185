// One person's turn at an editor. Each edit is stored at once, with a history that Undo and Redo go through.

import { Refusal, ask } from "../shared/api.js";
import { PLAYERS, button, enable, html, put, recoverFocus, sentence, toast } from "../shared/dom.js";
import { askEngine } from "../shared/engines.js";
import { iconButton } from "../shared/icons.js";
import { openRules } from "../shared/rules.js";
import { savedSetups } from "./saved-setups.js";

export class EditorTurn {
  constructor(screen, turn) {
    const { room, link, draft } = screen;
    const { step, side } = screen.turns[turn];
    const back = screen.turnBefore(turn);
    Object.assign(this, { screen, room, link, turn, step, side, memory: {}, isPosition: draft.kind === "position" });
    this.heading = html("h1", { tabindex: -1 }, this.isPosition ? step.title : `${PLAYERS[side]}: ${step.title}`);
    this.arena = html("div", { class: "arena" });
    this.tools = html("div");
    this.verdict = html("p", { class: "verdict", role: "status" });
    this.retry = button("Try again", () => link.refresh(), { class: "link", hidden: true });
    this.undo = iconButton("undo", "Undo", () => this.retrace(false), { class: "" });
    this.redo = iconButton("redo", "Redo", () => this.retrace(true), { class: "" });
    this.done = button("Done", () => this.finish(), { class: "primary" });
    const ways = this.isPosition
      ? button("Start position", () => this.adopt(screen.supplies.first[0]))
      : [
          button("Suggest", () => this.suggest()),
          button("Saved", () => savedSetups(room, side, this.token, (token) => this.adopt(token))),
        ];
    this.parts = [
      html("section", { class: "stage" }, this.arena),
      html(
        "section",
        { class: "card status" },
        this.heading,
        html(
          "div",
          { class: "links" },
          back >= 0 &&
            button("Back", () => screen.goToTurn(back), {
              class: "link",
              title: `Back to: ${screen.turns[back].step.title}`,
            }),
          button("Rules", () => openRules(room), { class: "link" }),
          html("a", { href: "#", title: "It stays in your library" }, "Finish later"),
        ),
      ),
      html(
        "section",
        { class: "card tools", tabindex: 0, "aria-label": "Tools" },
        this.tools,
        html("p", { class: "dim" }, step.help),
      ),
      html(
        "section",
        { class: "card finish" },
        html("div", { class: "spread" }, this.verdict, this.retry),
        html("div", { class: "files" }, this.undo, this.redo, ways, this.done),
      ),
    ];
  }

  get history() {
    return this.screen.draft?.histories[this.turn] ?? { past: [], future: [] };
  }

  get isOver() {
    return this.screen.editor !== this || this.link.closed;
  }

  /** Follows the library, once it has all of this tab's edits. */
  update() {
    const { link, screen, side } = this;
    const stored = screen.draft.tokens[side];
    if (this.token === undefined || (!link.hasUnsent && stored !== this.token)) this.restore(stored);
    enable(this.undo, this.history.past.length > 0);
    enable(this.redo, this.history.future.length > 0);
    this.retry.hidden = !link.trouble;
    if (link.trouble) this.say(`${link.hasUnsent ? "Not saved yet. " : ""}${sentence(link.trouble)}`, false);
    else if (this.judged !== this.token) this.judge();
    if (link.trouble) this.judged = null;
  }

  restore(token) {
    try {
      this.mount(token);
    } catch (error) {
      if (!(error instanceof Refusal) || token === this.screen.supplies.first[this.side]) throw error;
      toast(`The editor starts afresh: ${error.message}`);
      this.adopt(this.screen.supplies.first[this.side]);
    }
  }

  mount(token) {
    const { room, side, step, memory, screen } = this;
    const other = step.open ? screen.draft.tokens[1 - side] : null;
    const onChange = (changed) => this.store(changed);
    const hadFocus = [this.arena, this.tools].some((part) => part.contains(document.activeElement));
    let editor;
    try {
      editor = step.mount({ ...screen.supplies, art: room.art, kind: room.kind, side, token, other, memory, onChange });
    } catch {
      throw new Refusal("that setup does not fit this game's pieces");
    }
    this.token = token;
    put(this.arena, editor.board);
    put(this.tools, editor.tools);
    if (hadFocus) recoverFocus();
  }

  store(token) {
    if (this.isOver) return;
    this.token = token;
    this.link.change("edit", { side: this.side, turn: this.turn, token });
  }

  /** The part of another setup that this step may change. */
  partOf(token) {
    return this.step.adopt?.(this.token ?? token, token) ?? token;
  }

  adopt(offered) {
    const token = this.partOf(offered);
    this.mount(token);
    this.store(token);
    if (token !== offered) toast(this.step.adopted ?? "Only the part for this step was taken.");
  }

  async suggest() {
    const { room, side, screen } = this;
    const isOwned = screen.draft.kind === "collection";
    const { setup } = await (isOwned
      ? ask("collection/suggest", room.kind)
      : askEngine("coach", { job: "setup", ...room.kind, side }));
    if (!this.isOver) this.adopt(this.partOf(setup));
  }

  async retrace(forward) {
    await this.link.sending;
    const old = this.history[forward ? "future" : "past"].at(-1);
    if (old !== undefined && !this.isOver)
      await this.link.change("retrace", { side: this.side, turn: this.turn, forward, old, token: this.partOf(old) });
  }

  press(key) {
    const isKnown = key === "Undo" || key === "Redo";
    if (isKnown) this.retrace(key === "Redo");
    return isKnown;
  }

  say(words, isLegal) {
    this.verdict.textContent = words;
    this.verdict.classList.toggle("problem", !isLegal);
    enable(this.done, isLegal);
  }

  /** Says whether the token is legal, and still the one in the editor. */
  async judge() {
    const { token, room, isPosition, link } = this;
    const collecting = this.screen.draft.kind === "collection";
    let [words, isLegal] = [null, false];
    this.judged = token;
    try {
      const { warnings = [] } = await ask(isPosition ? "sketch/check" : "setup/check", {
        ...room.kind,
        token,
        collecting,
      });
      [words, isLegal] = [
        [`This ${isPosition ? "position" : "setup"} is legal`, ...warnings].map(sentence).join(" "),
        true,
      ];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      words = sentence(error.message);
      if (error.temporary) link.trouble = error.message;
    }
    if (token !== this.token || this.isOver) return false;
    if (link.trouble) this.update();
    else this.say(words, isLegal);
    return isLegal;
  }

  async finish() {
    await this.link.sending;
    if (!this.isOver && (await this.judge())) await this.screen.goToTurn(this.turn + 1);
  }
}
