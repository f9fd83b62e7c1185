// This tab's link to one game of the library. The server owns the game: the page asks for changes one at a time, and
// shows only what comes back, which is stored by then.

import { Refusal, ask } from "../shared/api.js";
import { toast } from "../shared/dom.js";
import { forget, recallInTab, remember, rememberInTab, takeAll } from "../shared/memory.js";

const WATCH_MS = 1000;
// These wait until the server can store them, through a reload too, and may arrive twice. Any other change just fails.
const WORK = ["play", "reply", "flag", "add_line", "comment", "review", "offer", "edit"];

export const newId = () => crypto.randomUUID().replaceAll("-", "").slice(0, 12);

export const createGame = (details) => ask("game/create", { id: newId(), ...details });

/** Goes to a game that has been made or loaded. */
export function openGame({ id, game, warnings = [], finished }) {
  if (finished) rememberInTab(`look.${id}`, 0);
  if (warnings.length) toast(warnings.slice(0, 3).join("; "));
  if (location.hash === `#${game}/${id}`) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = `${game}/${id}`;
}

export class GameLink {
  static async open(id) {
    const link = new GameLink(id);
    link.take(await ask("game/show", { id, look: link.look }), link.look);
    return link;
  }

  constructor(id) {
    this.id = id;
    this.look = recallInTab(`look.${id}`); // the node on the board, or null to follow the game
    this.outbox = [];
    this.stashName = `unsent.${id}.${newId()}`;
    this.trouble = null; // why the server cannot be used just now
    this.sending = null;
  }

  /** `onUpdate(change)` hears of every answer and trouble; `spent()` is the running clock's time, if one runs. */
  start({ onUpdate, onBusy, spent = () => null, onSpent = () => {} }) {
    Object.assign(this, { onUpdate, onBusy, spent, onSpent });
    this.outbox.push(
      ...takeAll(`unsent.${this.id}.`)
        .flat()
        .map((details) => ({ details })),
    );
    this.stash();
    onUpdate();
    onBusy(false);
    if (this.outbox.length) this.send();
    this.watch();
  }

  /** Changes that are on their way still go. */
  close() {
    this.closed = true;
    this.onUpdate = this.onBusy = () => {};
  }

  get hasUnsent() {
    return this.outbox.length > 0;
  }

  /** Resolves to the refusal, or to null once the change is stored. */
  change(action, details = {}) {
    if (this.trouble && this.hasUnsent && !WORK.includes(action)) {
      toast(this.trouble);
      return Promise.resolve(new Refusal(this.trouble, true));
    }
    return new Promise((resolve) => {
      this.outbox.push({ details: { action, ...details }, resolve });
      if (this.trouble) this.stash();
      this.send();
    });
  }

  lookAt(node) {
    this.setLook(node);
    return this.refresh();
  }

  refresh() {
    this.stale = true;
    return this.send();
  }

  send() {
    if (!this.sending) {
      const stash = () => this.stash();
      addEventListener("pagehide", stash);
      this.onBusy(true);
      this.sending = this.sendAll().finally(() => removeEventListener("pagehide", stash));
    }
    return this.sending;
  }

  async sendAll() {
    let goesOn = await true; // so that `sending` is set before this can end
    while (goesOn && (this.hasUnsent || this.stale)) goesOn = await this.sendNext();
    this.sending = null;
    this.onBusy(false);
  }

  async sendNext() {
    const [next] = this.outbox;
    const { id, look } = this;
    let refusal = null;
    this.stale = false;
    try {
      this.take(await ask(next ? "game/change" : "game/show", { ...next?.details, id, look }), look);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
    }
    this.trouble = refusal && (refusal.temporary || !next) ? refusal.message : null;
    const failed = this.trouble ? this.outbox.filter(({ details }) => !WORK.includes(details.action)) : [next];
    this.outbox = this.outbox.filter((change) => !failed.includes(change));
    if (refusal && next && failed.length) toast(refusal.message);
    if (this.trouble || this.stashed) this.stash();
    this.onUpdate(refusal ? null : next?.details);
    for (const change of failed) change?.resolve?.(refusal);
    return !this.trouble;
  }

  take({ saved, position, prize, moved }, asked) {
    Object.assign(this, { saved, position, prize });
    if (moved || this.look === asked) this.setLook(position.node);
  }

  setLook(node) {
    this.look = node === this.saved.head ? null : node;
    rememberInTab(`look.${this.id}`, this.look);
  }

  stash() {
    const work = this.outbox.map(({ details }) => details).filter(({ action }) => WORK.includes(action));
    this.stashed = work.length > 0;
    if (this.stashed) remember(this.stashName, work);
    else forget(this.stashName);
  }

  /** Learns of other tabs' changes, and of the server's going and coming back. */
  async watch() {
    await new Promise((done) => setTimeout(done, WATCH_MS));
    if (this.closed) return;
    const { id, saved } = this;
    try {
      const { revision, spent } = await ask("game/watch", { id, revision: saved.revision, spent: this.spent() });
      if (this.trouble || (revision !== this.saved.revision && !this.sending)) await this.refresh();
      else if (saved === this.saved && revision === saved.revision) this.onSpent(spent);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.trouble = error.message;
      this.onUpdate();
    }
    this.watch();
  }
}
