// Whose turn it is and what they must do, or how the game ended; and the way on from there.

import { openCollection } from "../setups/collection.js";
import { openNewGame } from "../setups/new-game.js";
import { ask } from "../shared/api.js";
import { drawFact } from "../shared/display.js";
import { PLAYERS, button, html, redraw, sentence } from "../shared/dom.js";
import { isEngine, loneSide, winnerOf } from "../shared/players.js";
import { KINDS, mistakeAt, remarkOn } from "./review.js";
import { departureTo, numberOf, wasPlayed } from "./tree.js";

export class Status {
  constructor(table) {
    this.table = table;
    this.element = html("section", { class: "card status", role: "status" });
  }

  draw() {
    const { saved, link, node, preview } = this.table;
    const { view } = preview?.position ?? link.position;
    const {
      headline,
      detail,
      tone = "",
      actions = [],
    } = this.trouble() ?? this.preview() ?? this.mistake() ?? this.ending() ?? this.turn();
    const offered = actions.filter(Boolean);
    const last = saved.tree.nodes[node];
    const events = tone ? [] : [...new Set(view.effects.map((effect) => effect.label))].filter(Boolean);
    const facts = view.facts.filter((fact) => fact.side === null);
    if (saved.outcome && !this.table.atHead) facts.push({ label: "Result", value: saved.outcome.result });
    const drawn = JSON.stringify([node, headline, detail, offered, events, facts, saved.levelAtStake]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.element.dataset.tone = tone;
    redraw(
      this.element,
      html(
        "div",
        { class: "words" },
        node > 0 && html("span", { class: "unseen" }, `${PLAYERS[last.side]} played ${last.text}.`),
        html(
          "div",
          { class: "headline" },
          html("h2", {}, headline),
          html("span", { class: "facts" }, facts.map(drawFact), this.drawStake()),
        ),
        html("p", {}, events.length > 0 && html("b", {}, events.join(" "), " "), detail),
      ),
      offered.length > 0 &&
        html(
          "div",
          { class: "actions" },
          offered.map(([label, action], index) =>
            button(label, action, { class: index || label === "Pause" ? "" : "primary", "data-key": label }),
          ),
        ),
    );
  }

  drawStake() {
    const { stake, levelAtStake } = this.table.saved;
    if (!stake) return null;
    const words =
      levelAtStake === null ? "No prize: you moved for the engine" : `Collection game · level ${levelAtStake}`;
    return html("span", { class: "fact stake" }, words);
  }

  trouble() {
    const { link, referee, saved } = this.table;
    const cause = link.trouble ?? referee.fault;
    const restore = () => ask("library/delete", { id: link.id, deleted: false }).then(() => link.refresh());
    if (cause)
      return {
        headline: link.hasUnsent ? "Not saved yet" : "The game is held up",
        detail: `${sentence(cause)}${link.hasUnsent ? " Your last change waits in this browser." : ""}`,
        tone: "trouble",
        actions: [["Try again", () => referee.retry()]],
      };
    if (saved.deleted)
      return {
        headline: "Deleted",
        detail: "This game is under Deleted in your library.",
        tone: "trouble",
        actions: [["Restore", restore]],
      };
  }

  preview() {
    const { table } = this;
    if (!table.preview) return null;
    return {
      headline: "A best line",
      detail: `Ply ${table.preview.length} of ${table.preview.plies.length}. It is not in your game yet.`,
      tone: "preview",
      actions: [
        ["Add these moves", () => table.keepLine()],
        ["Back to the game", () => table.showLine(null)],
      ],
    };
  }

  /** At the head the game's own state comes first, unless the review has led there. */
  mistake() {
    const { table } = this;
    const { saved, node } = table;
    const mistake = mistakeAt(saved, node);
    if (!mistake || (table.atHead && table.review.picked !== node)) return null;
    const move = saved.tree.nodes[node];
    const isInTree = saved.tree.nodes[move.parent].children.includes(mistake.better);
    return {
      headline: `${KINDS[mistake.kind].title}: ${numberOf(move)} ${move.text}`,
      detail: remarkOn(saved, mistake),
      tone: mistake.kind,
      actions: [
        ["Try again from here", () => table.tryAgain()],
        isInTree && ["The better line", () => table.goTo(mistake.better)],
      ],
    };
  }

  ending() {
    const { saved, link, room, atHead } = this.table;
    const { outcome } = link.position;
    if (!outcome) return null;
    const winner = winnerOf(outcome.result);
    const isOwn = atHead && !saved.study;
    const { waits, problem } = (isOwn && link.prize) || {};
    const notes = [
      outcome.ending,
      problem && `the win is kept, and will be counted: ${problem}`,
      !atHead && "this is a variation",
    ];
    return {
      headline: winner === null ? "Draw" : isOwn && winner === loneSide(saved) ? "You win!" : `${PLAYERS[winner]} wins`,
      detail: notes.filter(Boolean).map(sentence).join(" "),
      tone: "over",
      actions: [
        problem && ["Try again", () => link.refresh()],
        waits && ["Choose your prize", () => openCollection(room)],
        isOwn && ["Play again", () => openNewGame(room)],
        !isOwn && link.position.view.moves.length > 0 && this.playOn,
        !atHead && this.back,
      ],
    };
  }

  get playOn() {
    return ["Play on from here", () => this.table.playOn()];
  }

  get back() {
    const { saved, node } = this.table;
    if (!saved.study) return ["Back to the game", () => this.table.goTo(saved.head)];
    const departure = departureTo(saved.tree, node);
    return departure && ["Main line", () => this.table.goTo(saved.tree.nodes[departure].parent)];
  }

  turn() {
    const { table } = this;
    const { saved, link, atHead, hinted, node } = table;
    const { turn, view } = link.position;
    const toMove = `${PLAYERS[turn]} to move`;
    const hint = hinted && `Try ${hinted.text}`;
    if (!atHead) {
      const where = wasPlayed(saved, node)
        ? `${saved.study ? "Step through the game" : "You are looking back"}. A move here starts a variation.`
        : "In a variation you move for both sides.";
      return { headline: toMove, detail: hint || where, actions: [this.playOn, this.back] };
    }
    if (saved.study)
      return { headline: toMove, detail: hint || "In a study you move for both sides.", actions: [this.playOn] };
    const canPause = saved.clocks !== null || saved.players.every(isEngine);
    const actions = [
      saved.paused
        ? canPause
          ? ["Resume", () => table.playOn()]
          : this.playOn
        : canPause && ["Pause", () => table.pause()],
    ];
    if (saved.paused && (canPause || isEngine(saved.players[turn])))
      return { headline: "Paused", detail: hint || `${toMove}.`, actions };
    if (isEngine(saved.players[turn]))
      return { headline: `${saved.names[turn]} is thinking…`, detail: `${toMove}.`, actions };
    return {
      headline: loneSide(saved) === turn ? "Your move" : toMove,
      detail: hint || view.prompt || "Click or drag a piece.",
      actions,
    };
  }
}
