// The tree of moves, the tools that rearrange it, and a box to type the next move in.

import { ask } from "../shared/api.js";
import { button, enable, html, put, redraw, toast } from "../shared/dom.js";
import { iconButton } from "../shared/icons.js";
import { GLYPHS, openComment } from "./comment.js";
import { isVariation, lineAfter, numberOf } from "./tree.js";

export class MoveList {
  constructor(table) {
    this.table = table;
    this.list = html("div", {
      class: "moves",
      role: "group",
      "aria-label": "Moves",
      tabindex: 0,
      onclick: ({ target }) => target.closest("button") && table.goTo(Number(target.closest("button").dataset.key)),
    });
    this.typed = html("input", {
      "aria-label": "Type a move",
      placeholder: "Type a move",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      maxlength: 100,
    });
    this.promote = iconButton("promote", "Promote the variation", () => table.change("promote"));
    this.remove = iconButton("bin", "Delete from this move on", () => table.remove());
    this.restore = iconButton("restore", "Put back deleted moves", () => table.restore());
    this.element = html(
      "section",
      { class: "card record" },
      this.list,
      html(
        "form",
        { onsubmit: (event) => this.submit(event) },
        this.typed,
        iconButton("comment", "Comment", () => openComment(table)),
        this.promote,
        this.remove,
        this.restore,
      ),
    );
    new ResizeObserver(() => this.scroll()).observe(this.list);
  }

  async submit(event) {
    event.preventDefault();
    const { table } = this;
    const { node } = table;
    if (!this.typed.value.trim()) return;
    if (!table.mayMove) return toast("There is no move for you to make here.");
    const { move } = await ask("move", { ...table.positionAt(node), text: this.typed.value });
    this.typed.value = "";
    if (node === table.node) await table.play(move);
  }

  draw() {
    const { saved, node } = this.table;
    if (saved.revision !== this.drawnRevision) redraw(this.list, this.drawTree());
    this.drawnRevision = saved.revision;
    this.list.querySelector('[aria-current="true"]')?.removeAttribute("aria-current");
    this.list.querySelector(`[data-key="${node}"]`)?.setAttribute("aria-current", true);
    enable(this.promote, isVariation(saved.tree, node));
    enable(this.remove, node > 0);
    enable(this.restore, saved.removed.length > 0);
    this.scroll();
  }

  /** The main line in two columns, broken by comments and variations. */
  drawTree() {
    const { tree, head, outcome } = this.table.saved;
    const result = outcome && html("b", { class: "result" }, outcome.result);
    const waiting = [];
    const parts = [drawComment(tree.nodes[0]), head === 0 && result];
    let [isPlayed, isRowOpen] = [head > 0, false];
    for (const index of lineAfter(tree, 0)) {
      const node = tree.nodes[index];
      const breaks = [drawComment(node), this.drawBranches(index, waiting), index === head && result].filter(Boolean);
      parts.push(
        !(isRowOpen && node.side) && html("span", { class: "number" }, node.number),
        this.drawMove(index, isPlayed ? "main" : "beyond"),
        breaks,
      );
      isRowOpen = !node.side && !breaks.length;
      isPlayed &&= index !== head;
    }
    for (const [element, first] of waiting) put(element, this.drawVariation(first, waiting));
    return tree.nodes[0].children.length ? parts : [parts, html("span", { class: "empty" }, "No moves yet")];
  }

  /** The alternatives to a move. They are filled in from `waiting`, so that no depth needs recursion. */
  drawBranches(index, waiting) {
    const { nodes } = this.table.saved.tree;
    const [first, ...others] = nodes[nodes[index].parent].children;
    if (first !== index || !others.length) return null;
    const lines = others.map((other) => [html("div", { class: "variation" }), other]);
    waiting.push(...lines);
    return html(
      "div",
      { class: "branches" },
      lines.map(([element]) => element),
    );
  }

  drawVariation(first, waiting) {
    const { tree } = this.table.saved;
    let isBroken = true;
    return [first, ...lineAfter(tree, first)].map((index) => {
      const node = tree.nodes[index];
      const isNumbered = isBroken || node.number !== tree.nodes[node.parent].number;
      const breaks = [drawComment(node), this.drawBranches(index, waiting)].filter(Boolean);
      isBroken = breaks.length > 0;
      return [this.drawMove(index, "", isNumbered && html("small", {}, numberOf(node))), breaks];
    });
  }

  drawMove(index, kind, number) {
    const node = this.table.saved.tree.nodes[index];
    const glyphs = node.glyphs.map((glyph) => GLYPHS[glyph] ?? ` $${glyph}`).join("");
    const label = [number, this.table.room.art.movePicture(node), node.text, glyphs && html("i", {}, glyphs)];
    return button(label, null, { class: `side-${node.side} ${kind}`, tabindex: -1, "data-key": index });
  }

  scroll() {
    const current = this.list.querySelector('[aria-current="true"]');
    this.list.scrollTop = current ? current.offsetTop - (this.list.clientHeight - current.offsetHeight) / 2 : 0;
  }
}

const drawComment = ({ comment }) => comment && html("span", { class: "comment" }, comment);
