// The screen where setups are made. A game's editor.js gives the steps; checking, suggesting and saving are done here.
//
// A step is { title, help, open, mount, adopt }. In an `open` one the other player's setup may be seen.
// mount({ art, kit, side, token, other, owned, onChange }) returns { board, tools }, and calls onChange with each new token.
// adopt(current, offered), if there is one, says what to take from a suggested or saved setup.

import { ask, attempt } from "./api.js";
import { loadEditor } from "./artwork.js";
import { PLAYERS, button, html, put, toast } from "./dom.js";
import { askEngine, seatOf, stopEngines } from "./engines.js";
import { isEngine, newMatch } from "./match.js";
import { openRules } from "./rules.js";
import { savedSetups } from "./saved-setups.js";

export class SetupScreen {
  constructor(room, players, collecting) {
    Object.assign(this, { room, players, collecting, element: html("div", { class: "table setup" }) });
  }

  close() {
    stopEngines();
  }

  /** Leads each person through each step, while the engines choose, and then starts the game. */
  async run() {
    const { room, players } = this;
    const game = room.game.name;
    const people = [0, 1].filter((side) => !isEngine(players[side]));
    const [{ steps }, { kit, owned, first }] = await Promise.all([
      loadEditor(room.game),
      ask("setup/kit", { game, collecting: this.collecting }),
    ]);
    Object.assign(this, { kit, owned });
    const tokens = players.map((player, side) => (isEngine(player) ? this.chooseFor(side) : first[side]));
    for (const step of steps) {
      for (const side of people) {
        if (people.length > 1 && !step.open) await this.handOver(side);
        tokens[side] = await this.edit(step, side, tokens[side], step.open ? await tokens[1 - side] : null);
      }
    }
    put(this.element, html("div", { class: "curtain" }, html("h2", {}, "Laying out the board…")));
    const setups = await Promise.all(tokens);
    const { fen } = await ask("setup/join", { game, setups });
    if (this.element.isConnected) room.start(newMatch({ fen, players, setups: this.collecting ? setups : null }));
  }

  async chooseFor(side) {
    const { game } = this.room;
    try {
      return (await askEngine(seatOf(side), { job: "setup", game: game.name, side, ...this.players[side] })).setup;
    } catch (error) {
      toast(`${PLAYERS[side]} gets the standard setup: ${error.message}`);
      return game.setups[side];
    }
  }

  handOver(side) {
    return new Promise((done) => {
      const ready = button(`I am ${PLAYERS[side]}`, done, { class: "primary" });
      put(
        this.element,
        html(
          "div",
          { class: "curtain" },
          html("span", { class: `swatch side-${side}` }),
          html("h2", {}, `${PLAYERS[side]}'s turn to set up`),
          html("p", {}, `Setups are secret. ${PLAYERS[1 - side]}, look away!`),
          ready,
        ),
      );
      ready.focus();
    });
  }

  /** The token that the person settles on in one step. */
  edit(step, side, token, other) {
    const { room, kit, owned, collecting } = this;
    const game = room.game.name;
    const [stage, tools] = [html("section", { class: "stage" }), html("section", { class: "card tools" })];
    const verdict = html("p", { class: "problem verdict", role: "status" });
    const done = button("Done", null, { class: "primary" });
    const onChange = async (changed) => {
      token = changed;
      done.disabled = true;
      const finding = html("p");
      const legal = await attempt(finding, () => ask("setup/check", { game, token: changed, collecting }));
      if (token !== changed) return;
      done.disabled = !legal;
      verdict.classList.toggle("problem", !legal);
      verdict.textContent = legal ? "This setup is legal." : finding.textContent;
    };
    const mount = (fresh) => {
      const editor = step.mount({ art: room.art, kit, side, token: fresh, other, owned, onChange });
      put(stage, html("div", { class: "arena" }, editor.board));
      put(tools, editor.tools);
      onChange(fresh);
    };
    const adopt = (offered) => mount(step.adopt?.(token, offered) ?? offered);
    const suggest = async () =>
      adopt(
        (await (collecting ? ask("collection/suggest", { game }) : askEngine("coach", { job: "setup", game, side })))
          .setup,
      );
    mount(token);
    const heading = html("h2", { tabindex: -1 }, `${PLAYERS[side]}: ${step.title}`);
    put(
      this.element,
      stage,
      html(
        "aside",
        { class: "panel" },
        html(
          "section",
          { class: "card status" },
          html(
            "div",
            { class: "spread" },
            heading,
            button("Rules", () => openRules(room), { class: "link" }),
          ),
          html("p", {}, step.help),
        ),
        tools,
        html(
          "section",
          { class: "card finish" },
          verdict,
          html(
            "div",
            { class: "files" },
            done,
            button("Suggest", suggest),
            button("Saved", () => savedSetups(room.game, token, adopt)),
            button("Cancel", () => room.resume()),
          ),
        ),
      ),
    );
    heading.focus({ preventScroll: true });
    return new Promise((resolve) => done.addEventListener("click", () => resolve(token)));
  }
}
