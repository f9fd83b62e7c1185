// The games in play. A board stays where it is and takes the next game, so that the page does not jump.

import { Replay, numbered } from "../report/replay.js";
import { drawLegend } from "../report/viewer.js";
import { Display, clockFaces, drawClock } from "../shared/display.js";
import { html, put, sentence } from "../shared/dom.js";
import { Graph } from "../shared/graph.js";

const TICK_MS = 200;
const IDLE_MS = 3000; // for which a board waits for another game

export class Boards {
  constructor(element, art) {
    Object.assign(this, { element, art, cards: [] });
    setInterval(() => document.hidden || this.cards.forEach((card) => card.game.ticks && card.tick()), TICK_MS);
  }

  show(games) {
    const idle = this.cards.filter((card) => !games.some(({ number }) => number === card.game.number));
    for (const game of games)
      (this.cards.find((card) => card.game.number === game.number) ?? idle.shift() ?? this.newCard()).show(game);
    for (const card of idle) card.stop();
    this.remove(idle.filter((card) => performance.now() - card.heard > IDLE_MS));
  }

  remove(cards = this.cards) {
    for (const card of cards) card.element.remove();
    this.cards = this.cards.filter((card) => !cards.includes(card));
  }

  newCard() {
    const card = new Card(this.art);
    this.cards.push(card);
    this.element.append(card.element);
    return card;
  }
}

class Card {
  constructor(art) {
    this.faces = clockFaces();
    this.display = new Display(art, this.faces);
    this.display.arena.inert = true;
    this.graph = new Graph("Both engines' scores for White, by ply");
    this.title = html("h2");
    this.legend = html("div");
    this.element = html("article", { class: "in-play" });
  }

  show(game) {
    const before = this.game?.number === game.number ? this.game.replay : null;
    Object.assign(this, { game, heard: performance.now() });
    const { number, names, replay: data } = game;
    this.element.dataset.game = number;
    this.tick();
    if (data.fault) {
      put(this.title, `Game ${number}`, html("span", { class: "faint" }, names.join(" against ")));
      put(this.element, this.title, html("p", { class: "warning" }, sentence(`It cannot be shown: ${data.fault}`)));
    } else if (data.moves.length !== before?.moves?.length || !data.moves.length) this.draw(new Replay(data, names), before);
  }

  draw(replay, before) {
    const { display, graph, title, legend, element } = this;
    const [ply, last] = [replay.moves.length, replay.moves.at(-1)];
    if (!graph.element.isConnected) put(element, title, display.element, graph.element, legend);
    put(title, `Game ${this.game.number}`, html("span", { class: "faint" }, last && `${numbered(last)} ${last.text}`));
    put(legend, drawLegend(replay.names));
    replay.showOn(display, ply);
    replay.plotOn(graph);
    if (ply === before?.moves?.length + 1) display.animate(true);
  }

  stop() {
    for (const face of this.faces) face.classList.remove("running");
    this.game.ticks = false;
  }

  tick() {
    const { clocks, turn, ticks } = this.game;
    clocks.forEach((left, side) => {
      const spent = ticks && side === turn ? performance.now() - this.heard : 0;
      if (left === null) put(this.faces[side]);
      else drawClock(this.faces[side], Math.max(0, left - spent), side === turn);
    });
  }
}
