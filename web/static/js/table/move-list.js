// The moves so far, the way through them, and a box to type the next one in.

import { ask } from "../shared/api.js";
import { button, html, redraw } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

export class MoveList {
  constructor(table) {
    this.table = table;
    this.list = html("div", { class: "moves", role: "group", "aria-label": "Moves" });
    this.typed = html("input", {
      "aria-label": "Type a move",
      placeholder: "Type a move",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
    const step = (name, label, key) =>
      button(icon(name), () => this.step(key), { "aria-label": label, title: label, class: "quiet" });
    this.element = html(
      "section",
      { class: "card record" },
      this.list,
      html(
        "form",
        { onsubmit: (event) => this.submit(event) },
        this.typed,
        step("first", "To the start", "Home"),
        step("back", "Back", "ArrowLeft"),
        step("forward", "Forward", "ArrowRight"),
        step("last", "To the end", "End"),
      ),
    );
    new ResizeObserver(() => this.scroll()).observe(this.list);
  }

  /** Says whether the key is one that steps through the game. */
  step(key) {
    const distance = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity }[key];
    if (distance) this.table.goTo(this.table.match.ply + distance);
    return Boolean(distance);
  }

  async submit(event) {
    event.preventDefault();
    const { table } = this;
    const { visit } = table;
    if (!table.mayMove || !this.typed.value.trim()) return;
    const { move } = await ask("move", { ...table.here, text: this.typed.value });
    this.typed.value = "";
    if (visit === table.visit) await table.play(move);
  }

  draw() {
    const { match, position, outcome } = this.table;
    const entries = position.record.map(({ text, side, number }, index) => [
      (side === 0 || position.record[index - 1]?.side !== 0) && html("span", { class: "number" }, number),
      button(text, () => this.table.goTo(index + 1), {
        class: `side-${side}`,
        tabindex: -1,
        "data-key": index,
        "aria-current": index + 1 === match.ply,
      }),
    ]);
    redraw(
      this.list,
      entries.length ? entries : html("span", { class: "empty" }, "No moves yet"),
      outcome && html("b", { class: "result" }, outcome.result),
    );
    this.scroll();
  }

  scroll() {
    const current = this.list.querySelector('[aria-current="true"]');
    this.list.scrollTop = current ? current.offsetTop - this.list.clientHeight / 2 : 0;
  }
}
