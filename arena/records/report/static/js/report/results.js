// The list of finished games, a page at a time. An address that ends in #game-N shows that game.

import { button, counted, enable, html, put, redraw } from "../shared/dom.js";
import { Viewer } from "./viewer.js";

const PAGE = 20;
const ALPHABET = new Intl.Collator("en", { numeric: true });
const FILTERS = ["player", "result", "ending", "round"];
const RESULTS = { "1-0": "White won", "0-1": "Black won", "1/2-1/2": "Drawn" };
const OWN_RESULTS = { won: "Won", lost: "Lost", "1/2-1/2": "Drawn" };

const capital = (text) => text[0].toUpperCase() + text.slice(1);

export class Results {
  /** `fetchReplay(index)` gets a game by the order in which it was added, and `loadArt(name)` its artwork. */
  constructor(element, endings, fetchReplay, loadArt) {
    Object.assign(this, { endings, games: [], found: [], start: 0 });
    this.viewer = new Viewer(fetchReplay, loadArt, (game, step) => this.found[this.found.indexOf(game) + step]);
    for (const name of FILTERS) this[name] = html("select", { name, onchange: () => this.draw(0) });
    this.table = html("table", { class: "results" });
    this.count = html("span", { class: "faint", role: "status" });
    this.turns = [-1, 1].map((step) =>
      button(step < 0 ? "Earlier" : "Later", () => this.draw(this.start + step * PAGE)),
    );
    put(
      element,
      html(
        "div",
        { class: "filters" },
        FILTERS.map((name) => html("label", {}, capital(name), this[name])),
      ),
      this.table,
      html("div", { class: "pager" }, this.count, this.turns),
    );
    addEventListener("hashchange", () => this.follow());
  }

  add(rows) {
    for (const [number, white, black, result, termination, plies, round] of rows) {
      const ending = capital(this.endings[termination] ?? termination);
      this.games.push({ index: this.games.length, number, white, black, result, ending, plies, round });
    }
    this.games.sort((a, b) => a.number - b.number);
    const labelled = (values) => [...new Set(values)].sort(ALPHABET.compare);
    const choices = (values) => labelled(values).map((value) => [`=${value}`, value]);
    const players = choices(this.games.flatMap(({ white, black }) => [white, black]));
    offer(this.player, players);
    offer(this.ending, choices(this.games.map(({ ending }) => ending)));
    offer(this.round, choices(this.games.flatMap(({ round }) => (round ? String(round) : []))));
    // A match's rounds are only its pairs of games.
    this.hasRounds = players.length > 2 && this.games.some(({ round }) => round > 1);
    this.round.parentElement.hidden = !this.hasRounds;
    this.draw(this.start);
    this.follow();
  }

  follow() {
    this.viewer.open(this.games.find(({ number }) => location.hash === `#game-${number}`));
  }

  /** With a player chosen, results are that player's. */
  filter() {
    offer(this.result, Object.entries(this.player.value ? OWN_RESULTS : RESULTS));
    const [player, result, ending, round] = FILTERS.map((name) => this[name].value);
    const resultFor = (game) => {
      const winner = { "1-0": game.white, "0-1": game.black }[game.result];
      return !player || winner === undefined ? game.result : player === `=${winner}` ? "won" : "lost";
    };
    return this.games.filter(
      (game) =>
        (!player || player === `=${game.white}` || player === `=${game.black}`) &&
        (!result || result === resultFor(game)) &&
        (!ending || ending === `=${game.ending}`) &&
        (!round || round === `=${game.round}`),
    );
  }

  draw(wanted) {
    const found = (this.found = this.filter());
    const start = (this.start = Math.max(0, Math.min(wanted, PAGE * Math.floor((found.length - 1) / PAGE))));
    const page = found.slice(start, start + PAGE);
    const { hasRounds } = this;
    const heads = { "#": "", White: "name", Result: "result", Black: "name", Ending: "name", Plies: "minor" };
    const head = Object.entries(hasRounds ? { ...heads, Round: "minor" } : heads);
    redraw(
      this.table,
      html("thead", {}, html("tr", {}, head.map(([label, kind]) => html("th", { class: kind }, label)))),
      html("tbody", {}, page.map((game) => drawRow(game, hasRounds))),
    );
    const range = [start + 1, start + page.length].map((number) => number.toLocaleString("en")).join("–");
    this.count.textContent = found.length > PAGE ? `${range} of ${counted(found.length, "game")}` : counted(found.length, "game");
    for (const turn of this.turns) turn.hidden = found.length <= PAGE;
    enable(this.turns[0], start > 0);
    enable(this.turns[1], start + PAGE < found.length);
  }
}

/** The choice stays, if it is still on offer. An open list is not disturbed. */
function offer(select, choices) {
  const { value } = select;
  const all = [["", "Any"], ...choices];
  if (all.length === select.length && all.every(([key], index) => select[index].value === key)) return;
  put(
    select,
    all.map(([key, label]) => html("option", { value: key, selected: key === value }, label)),
  );
}

function drawRow({ number, white, black, result, ending, plies, round }, hasRounds) {
  const link = html("a", { href: `#game-${number}`, "aria-label": `Replay game ${number}`, "data-key": number }, number);
  const name = (text, hasWon) => html("td", { class: hasWon ? "name winner" : "name" }, text);
  return html(
    "tr",
    { onclick: ({ target }) => target !== link && link.click() },
    html("td", {}, link),
    name(white, result === "1-0"),
    html("td", { class: "result" }, result.replaceAll("1/2", "½")),
    name(black, result === "0-1"),
    html("td", { class: "name faint" }, ending),
    html("td", { class: "minor" }, plies),
    hasRounds && html("td", { class: "minor" }, round),
  );
}
