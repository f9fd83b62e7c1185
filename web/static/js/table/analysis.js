// The evaluation bar and the engine's best lines. Scores are White's.

import { Refusal } from "../shared/api.js";
import { PLAYERS, button, html, put, redraw, sentence } from "../shared/dom.js";
import { askEngine, stopEngines } from "../shared/engines.js";
import { scoreText, shareOf } from "../shared/graph.js";
import { recall, remember } from "../shared/memory.js";
import { winnerOf } from "../shared/players.js";

const whiteShare = (score) => shareOf(score, 300);

export class Analysis {
  constructor(table) {
    Object.assign(this, { table, found: [], endless: false, searching: false, failure: null, waiting: [] });
    this.gauge = html(
      "div",
      { class: "gauge", role: "meter", "aria-label": "White's chances", "aria-valuemin": 0, "aria-valuemax": 100 },
      html("div"),
    );
    this.toggle = html("input", {
      type: "checkbox",
      role: "switch",
      checked: recall("analysis") === true,
      onchange: () => this.switched(),
    });
    this.depth = html("small");
    this.deeper = button("", () => this.setEndless(!this.endless), { class: "link" });
    // Lines hold still while they are pointed at, so that a click lands on the move that was meant.
    this.lines = html("div", {
      class: "lines",
      onpointerenter: (event) => (this.held = event.pointerType === "mouse"),
      onpointerleave: () => this.release(),
    });
    this.details = html(
      "div",
      {},
      this.lines,
      html("p", { class: "legend" }, "Scores are White's. #+3 is a forced win in 3."),
    );
    this.element = html(
      "section",
      { class: "card analysis" },
      html(
        "div",
        { class: "spread" },
        html("label", { class: "switch" }, this.toggle, "Best lines"),
        this.depth,
        this.deeper,
      ),
      this.details,
    );
    this.setGauge(0.5);
  }

  switched() {
    remember("analysis", this.toggle.checked);
    this.endless = false;
    this.table.showLine(null);
    this.restart();
  }

  /** An endless search goes on at each position, until it is stopped. */
  setEndless(endless) {
    this.endless = endless;
    if (endless) return this.search();
    stopEngines(["coach"]);
    this.searching = false;
    this.draw();
  }

  restart() {
    Object.assign(this, { found: [], waiting: [], searching: false, failure: null });
    stopEngines(["coach"]);
    this.gauge.hidden = this.details.hidden = !this.toggle.checked;
    const { outcome, view } = this.table.link.position;
    if (outcome && !view.moves.length) this.setGauge(1 - (winnerOf(outcome.result) ?? 0.5));
    else if (this.toggle.checked) this.search();
    this.draw();
  }

  /** After the server has been away. */
  resume() {
    if (this.failure?.temporary && !this.table.link.trouble) this.restart();
  }

  async search() {
    const { table, endless } = this;
    Object.assign(this, { searching: true, failure: null });
    this.draw();
    try {
      await askEngine("coach", { job: "analyse", endless, ...table.positionAt(table.node) }, (lines) =>
        this.hear(lines),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.failure = error;
    }
    this.searching = false;
    this.draw();
  }

  /** A search that has begun again does not replace deeper lines. */
  hear(lines) {
    if (!lines.length || lines[0].depth < this.found[0]?.depth) return;
    this.found = lines;
    for (const resolve of this.waiting.splice(0)) resolve(lines[0]);
    this.draw();
  }

  /** { move, text }. It leaves the lines alone. */
  async bestMove() {
    if (this.found.length) return this.found[0];
    if (this.searching) return new Promise((resolve) => this.waiting.push(resolve));
    return askEngine("coach", { job: "hint", ...this.table.positionAt(this.table.node) });
  }

  release() {
    this.held = false;
    this.table.stage.advise(this.table.preview ? null : this.table.hinted?.move);
    this.draw();
  }

  draw() {
    const { found, failure, table } = this;
    const [best] = found;
    this.depth.textContent = best ? `depth ${best.depth}` : "";
    this.deeper.hidden = !this.toggle.checked;
    put(this.deeper, this.endless ? "Stop" : "Keep going");
    this.deeper.setAttribute("aria-disabled", !this.endless && !table.link.position.view.moves.length);
    if (best) this.setGauge(whiteShare(best.score));
    if (failure) return put(this.lines, html("p", { class: "problem" }, sentence(failure.message)));
    const isFrozen = (this.held || table.preview) && found.length && this.shown?.length;
    if (!isFrozen) this.shown = found;
    const drawn = [this.shown, table.preview];
    if (drawn.some((part, index) => part !== this.drawn?.[index]))
      redraw(
        this.lines,
        this.shown.map((line, index) => this.drawLine(line, index)),
      );
    this.drawn = drawn;
    const current = this.lines.querySelector('[aria-current="true"]');
    if (current) current.parentElement.scrollLeft = current.offsetLeft - current.parentElement.clientWidth / 3;
  }

  drawLine({ score, plies }, row) {
    const { table } = this;
    const drawPly = (ply, index) =>
      button([table.room.art.movePicture(ply), ply.text], () => table.showLine(plies, index + 1), {
        class: `side-${ply.side}`,
        tabindex: index ? -1 : 0,
        title: `${PLAYERS[ply.side]} plays ${ply.text}`,
        "data-key": `${row} ${index}`,
        "aria-current": table.preview?.plies === plies && table.preview.length === index + 1,
      });
    return html(
      "div",
      { class: "best", onpointerenter: () => table.preview || table.stage.advise(plies[0].move) },
      html("b", { class: `side-${Number(whiteShare(score) < 0.5)}` }, scoreText(score)),
      html("span", {}, plies.map(drawPly)),
    );
  }

  setGauge(share) {
    this.gauge.style.setProperty("--share", `${100 * share}%`);
    this.gauge.setAttribute("aria-valuenow", Math.round(100 * share));
  }
}
