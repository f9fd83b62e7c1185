// The review of a game: its graph, and the way from one mistake to the next. What it finds is kept with the game.

import { Refusal } from "../shared/api.js";
import { button, counted, enable, html, put, sentence } from "../shared/dom.js";
import { askEngine, stopEngines } from "../shared/engines.js";
import { Graph } from "../shared/graph.js";
import { iconButton } from "../shared/icons.js";
import { lineAfter, pathTo } from "./tree.js";

export const KINDS = {
  blunder: { glyph: "??", title: "Blunder", many: "blunders" },
  mistake: { glyph: "?", title: "Mistake", many: "mistakes" },
  inaccuracy: { glyph: "?!", title: "Inaccuracy", many: "inaccuracies" },
};

export const mistakeAt = ({ reviewed }, node) => reviewed[node]?.mistake ?? null;

export const remarkOn = ({ tree }, { loss, better }) =>
  `It loses ${Math.round(100 * loss)}%; ${tree.nodes[better].text} was better.`;

export class Review {
  constructor(table) {
    this.table = table;
    this.job = null; // while the engine works: { nodes, found }
    this.unsaved = {};
    this.failure = null;
    this.picked = null;
    this.switch = button("", () => (this.job ? this.stop() : this.start()), { class: "link" });
    this.progress = html("progress", { "aria-label": "Plies reviewed" });
    this.steps = [
      iconButton("back", "Previous mistake", () => this.pick(this.nearest(-1)), { "data-repeats": true }),
      iconButton("forward", "Next mistake", () => this.pick(this.nearest(1)), { "data-repeats": true }),
    ];
    this.graph = new Graph("White's expected score, by ply", (ply) => this.pick(this.nodes[ply]));
    this.summary = html("p", { class: "summary" });
    this.element = html(
      "section",
      { class: "card review", "aria-label": "Review" },
      html("div", { class: "spread" }, this.switch, this.progress, html("span", {}, this.steps)),
      this.graph.element,
      this.summary,
    );
  }

  /** The game by ply, from its start. A study's is its main line. */
  get nodes() {
    const { tree, head, study, outcome } = this.table.saved;
    return this.job?.nodes ?? [0, ...(study && !outcome ? lineAfter(tree, 0) : pathTo(tree, head))];
  }

  async start() {
    const { table, nodes } = this;
    const job = (this.job = { nodes, found: {} });
    const chosen = nodes.slice(1).findIndex((node) => table.saved.tree.nodes[node].comment !== "book");
    const request = { job: "review", book: chosen < 0 ? nodes.length - 1 : chosen, ...table.positionAt(nodes.at(-1)) };
    this.failure = null;
    this.draw();
    try {
      await askEngine("reviewer", request, ([{ ply, ...judged }]) => {
        job.found[nodes[ply]] = judged;
        this.draw();
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.failure = error.message;
    }
    this.stop();
  }

  /** What has been found so far is kept. */
  async stop() {
    const { job } = this;
    if (!job) return;
    stopEngines(["reviewer"]);
    Object.assign(this, { job: null, unsaved: job.found });
    this.draw();
    if (Object.keys(job.found).length) await this.table.link.change("review", { node: 0, found: job.found });
    if (this.unsaved === job.found) this.unsaved = {};
    this.draw();
  }

  /** A variation counts as just after the move that it replaces. */
  nearest(direction) {
    const { saved, node, link } = this.table;
    const { nodes } = this;
    const way = [0, ...pathTo(saved.tree, link.look ?? saved.head)];
    const shared = way.findLastIndex((step, ply) => step === nodes[ply]);
    const here = shared + (shared < way.length - 1 ? 1.5 : 0);
    const isUnseen = (step) => step === node && step === saved.head && step !== this.picked;
    const mistakes = nodes.filter((step, ply) => mistakeAt(saved, step) && (direction * (ply - here) > 0 || isUnseen(step)));
    return mistakes.at(direction < 0 ? -1 : 0);
  }

  pick(node) {
    if (node === undefined || (node === this.picked && node === this.table.node)) return;
    this.picked = node;
    this.table.goTo(node);
  }

  draw() {
    const { table, job, nodes, failure } = this;
    const known = job?.found ?? { ...table.saved.reviewed, ...this.unsaved };
    const points = nodes.flatMap((node, ply) => (known[node] ? [[ply, known[node].share, known[node].mistake?.kind]] : []));
    const [plies, judged] = [nodes.length - 1, points.filter(([ply]) => ply > 0).length];
    const isShown = job !== null || judged > 0;
    this.element.classList.toggle("begun", isShown);
    this.element.setAttribute("aria-busy", job !== null);
    this.switch.textContent = job ? "Stop the review" : isShown ? "Review again" : "Review the game";
    enable(this.switch, job !== null || plies > 0);
    Object.assign(this.progress, { hidden: !job, max: Math.max(plies, 1), value: judged });
    this.graph.element.hidden = !isShown;
    this.steps.forEach((step, index) => {
      step.hidden = job !== null || !isShown;
      if (!step.hidden) enable(step, this.nearest(index ? 1 : -1) !== undefined);
    });
    const mistakes = points.filter(([, , kind]) => kind);
    if (isShown) this.graph.draw(plies, { area: points }, mistakes);
    this.graph.pointAt(nodes.includes(table.node) ? nodes.indexOf(table.node) : null);
    this.summary.classList.toggle("problem", failure !== null);
    if (failure) put(this.summary, sentence(failure));
    else put(this.summary, isShown && summarise(mistakes, judged, plies));
  }
}

function summarise(mistakes, judged, plies) {
  const counts = Object.entries(KINDS).flatMap(([kind, { many }]) => {
    const { length } = mistakes.filter((point) => point[2] === kind);
    return length ? [html("span", { class: kind }, counted(length, kind, many))] : [];
  });
  return [
    counts.length ? counts : html("span", {}, "No mistakes"),
    judged < plies && html("span", {}, `in ${judged} of ${counted(plies, "ply", "plies")}`),
  ];
}
