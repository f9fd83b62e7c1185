// The tree of moves, the tools that rearrange it, and a box to type the next move in.

import { ask } from "../shared/api.js";
import { button, enable, html, put, redraw, toast } from "../shared/dom.js";
import { iconButton } from "../shared/icons.js";
import { GLYPHS, isMark, openComment } from "./comment.js";
import { KINDS, mistakeAt, remarkOn } from "./review.js";
import { alternativesTo, isVariation, lineAfter, numberOf, stretchFrom } from "./tree.js";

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

  /** The main line in rows of two plies, broken by comments and variations. */
  drawTree() {
    const { tree, head, outcome } = this.table.saved;
    const result = outcome && html("b", { class: "result" }, outcome.result);
    const parts = [drawComment(tree.nodes[0]), head === 0 && result];
    let [isPlayed, openRow] = [head > 0, null];
    for (const index of lineAfter(tree, 0)) {
      const node = tree.nodes[index];
      const notes = [drawComment(node), this.drawMistake(index), this.drawBranches(index)];
      const breaks = [...notes, index === head && result].filter(Boolean);
      const row = (node.side && openRow) || html("div", { class: "turn" }, html("span", {}, node.number));
      row.append(this.drawMove(index, isPlayed ? "main" : "beyond"));
      parts.push(row !== openRow && row, breaks);
      openRow = node.side || breaks.length ? null : row;
      isPlayed &&= index !== head;
    }
    return tree.nodes[0].children.length ? parts : [parts, html("span", { class: "empty" }, "No moves yet")];
  }

  /** The alternatives to a move. They are indented and not nested, since deep nesting crashes a browser. */
  drawBranches(index) {
    const { tree } = this.table.saved;
    const branchesAt = (node, depth) => alternativesTo(tree, node).map((first) => ({ first, depth, isNew: true }));
    const [waiting, lines] = [branchesAt(index, 1).reverse(), []];
    while (waiting.length) {
      const { first, depth, isNew } = waiting.pop();
      const stretch = stretchFrom(tree, first);
      const [next] = tree.nodes[stretch.at(-1)].children;
      const looks = { class: isNew ? "variation new" : "variation", style: { "--depth": depth } };
      lines.push(html("div", looks, this.drawStretch(stretch)));
      if (next) waiting.push({ first: next, depth });
      waiting.push(...branchesAt(stretch.at(-1), depth + 1).reverse());
    }
    return lines.length > 0 && html("div", { class: "branches" }, lines);
  }

  drawStretch(stretch) {
    const { nodes } = this.table.saved.tree;
    return stretch.map((index) => {
      const [node, parent] = [nodes[index], nodes[nodes[index].parent]];
      const isNumbered = index === stretch[0] || parent.comment !== "" || node.number !== parent.number;
      return [this.drawMove(index, "", isNumbered && html("small", {}, numberOf(node))), drawComment(node)];
    });
  }

  drawMove(index, kind, number) {
    const node = this.table.saved.tree.nodes[index];
    const glyphs = node.glyphs.map((glyph) => GLYPHS[glyph] ?? ` $${glyph}`).join("");
    const mistake = !node.glyphs.some(isMark) && mistakeAt(this.table.saved, index);
    const marks = [mistake && html("i", { class: mistake.kind }, KINDS[mistake.kind].glyph), glyphs && html("i", {}, glyphs)];
    const label = [number, this.table.room.art.movePicture(node), node.text, marks];
    return button(label, null, { class: `side-${node.side} ${kind}`, tabindex: -1, "data-key": index });
  }

  drawMistake(index) {
    const { saved } = this.table;
    const mistake = mistakeAt(saved, index);
    const words = mistake && `${KINDS[mistake.kind].title}. ${remarkOn(saved, mistake)}`;
    return words && html("span", { class: `comment ${mistake.kind}` }, words);
  }

  scroll() {
    const current = this.list.querySelector('[aria-current="true"]');
    this.list.scrollTop = current ? current.offsetTop - (this.list.clientHeight - current.offsetHeight) / 2 : 0;
  }
}

const drawComment = ({ comment }) => comment && html("span", { class: "comment" }, comment);
