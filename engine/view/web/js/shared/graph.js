// A game as a graph: White's expected score by ply, from 0 at the bottom to 1 at the top.

import { html, put, svg } from "./dom.js";

const signed = (number, digits) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;

export const scoreText = ({ cp, mate }) => (mate === undefined ? signed(cp / 100, 2) : `#${signed(mate, 0)}`);

export const shareOf = ({ cp, mate }, scale) =>
  mate === undefined ? 1 / (1 + Math.exp(-cp / scale)) : Number(mate > 0);

export class Graph {
  /** `onPick(ply)` hears clicks and drags. The list of moves does the same for a keyboard. */
  constructor(label, onPick) {
    this.plies = 1;
    this.lines = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    this.dots = svg("g");
    this.cursor = svg("line", { class: "cursor", y2: "100%", visibility: "hidden" });
    this.element = html(
      "div",
      { class: onPick ? "graph pickable" : "graph", role: "img", "aria-label": label },
      svg("svg", {}, this.lines, svg("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }), this.cursor, this.dots),
    );
    const pick = ({ clientX, buttons }) => {
      const { left, width } = this.element.firstChild.getBoundingClientRect();
      if (buttons === 1) onPick(Math.round(this.plies * Math.max(0, Math.min(1, (clientX - left) / width))));
    };
    if (onPick) for (const type of ["pointerdown", "pointermove"]) this.element.addEventListener(type, pick);
  }

  /** `series` has each line's [ply, share] points by its class, and `dots` are [ply, share, class]. */
  draw(plies, series, dots = []) {
    this.plies = Math.max(plies, 1);
    const spot = ([ply, share]) => [(100 * ply) / this.plies, 96 - 92 * share].map((value) => value.toFixed(2));
    const line = ([kind, points]) => {
      const path = [points[0], ...points].map(spot).join(" ");
      const [first, last] = [points[0], points.at(-1)].map((point) => spot(point)[0]);
      return svg("polyline", { class: kind, points: kind === "area" ? `${first},100 ${path} ${last},100` : path });
    };
    const dot = (point) => svg("circle", { class: point[2], cx: `${spot(point)[0]}%`, cy: `${spot(point)[1]}%`, r: 4 });
    put(
      this.lines,
      Object.entries(series).map((entry) => entry[1].length > 0 && line(entry)),
    );
    put(this.dots, dots.map(dot));
  }

  /** With null, at no ply. */
  pointAt(ply) {
    this.cursor.setAttribute("visibility", ply === null ? "hidden" : "visible");
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, `${(100 * ply) / this.plies}%`);
  }
}
