// The evaluation bar and the engine's best lines. Scores are White's.

import { button, html, put } from "../shared/dom.js";
import { askEngine, stopEngines } from "../shared/engines.js";
import { winnerOf } from "../shared/match.js";
import { recall, remember } from "../shared/memory.js";

const signed = (number, digits) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;
const scoreText = ({ cp, mate }) => (mate === undefined ? signed(cp / 100, 2) : `#${signed(mate, 0)}`);
const whiteShare = ({ cp, mate }) => (mate === undefined ? 1 / (1 + Math.exp(-cp / 300)) : Number(mate > 0));

export class Analysis {
  constructor(table) {
    this.table = table;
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
    this.lines = html("div", { class: "lines" });
    this.element = html(
      "section",
      { class: "card analysis" },
      html(
        "div",
        { class: "spread" },
        html("label", { class: "switch" }, this.toggle, "Evaluation and best lines"),
        this.depth,
      ),
      this.lines,
    );
    this.setGauge(0.5);
  }

  switched() {
    remember("analysis", this.toggle.checked);
    if (!this.table.busy) this.restart();
  }

  async restart() {
    const { table } = this;
    stopEngines(["coach"]);
    this.draw([]);
    this.gauge.hidden = this.lines.hidden = !this.toggle.checked;
    if (!this.toggle.checked) return;
    if (table.atEnd && table.position.outcome) this.setGauge(1 - (winnerOf(table.outcome.result) ?? 0.5));
    else await askEngine("coach", { job: "analyse", ...table.here }, (lines) => this.draw(lines));
  }

  draw(lines) {
    const { table } = this;
    this.best = lines[0];
    this.depth.textContent = this.best ? `depth ${this.best.depth}` : "";
    if (this.best) this.setGauge(whiteShare(this.best.score));
    // The buttons stay while their lines change, so that a click or the focus is not lost to an update.
    if (this.lines.children.length !== lines.length) {
      put(
        this.lines,
        lines.map((_, index) =>
          button([html("b"), html("span")], () => table.stage.advise(this.shown[index].move), {
            title: "Show this move",
          }),
        ),
      );
    }
    this.shown = lines;
    lines.forEach(({ score, text, rest }, index) => {
      const [mark, moves] = this.lines.children[index].children;
      mark.className = `side-${Number(whiteShare(score) < 0.5)}`;
      mark.textContent = scoreText(score);
      moves.textContent = [text, ...rest].join(" ");
    });
  }

  setGauge(share) {
    this.gauge.style.setProperty("--share", `${100 * share}%`);
    this.gauge.setAttribute("aria-valuenow", Math.round(100 * share));
  }
}
