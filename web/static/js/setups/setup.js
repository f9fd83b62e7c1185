// The screen where setups are made. A game's editor.js gives the steps; checking, suggesting and saving are done here.
//
// A step is { title, help, open, mount, adopt }. In an `open` one the other player's setup may be seen.
// mount({ art, kit, side, token, other, owned, onChange }) returns { board, tools }, and calls onChange with each new token.
// adopt(current, offered), if there is one, says what to take from a suggested or saved setup.

import { ask, attempt } from "../shared/api.js";
import { PLAYERS, button, html, put, toast } from "../shared/dom.js";
import { askEngine, seatOf, stopEngines } from "../shared/engines.js";
import { isEngine, newMatch } from "../shared/match.js";
import { remember } from "../shared/memory.js";
import { openRules } from "../shared/rules.js";
import * as plainEditor from "./plain-editor.js";
import { savedSetups } from "./saved-setups.js";

const loadEditor = async (game) =>
  game.files.includes("editor.js") ? import(`../../games/${game.name}/editor.js`) : plainEditor;

export const forgetDraft = (game) => remember(`setup.${game}`, null);

export class SetupScreen {
  /** A draft is plain data, so that it can be remembered: the setups so far, and how many turns at the editor are over. */
  constructor(room, { players, collecting, tokens = [null, null], turn = 0 }) {
    Object.assign(this, { room, draft: { players, collecting, tokens, turn }, closed: false });
    this.element = html("div", { class: "table setup" });
  }

  close() {
    this.closed = true;
    stopEngines();
  }

  /** Leads each person through each step, while the engines choose, and then starts the game. */
  async run() {
    const { room, draft } = this;
    const { players, collecting, tokens } = draft;
    const game = room.game.name;
    const people = [0, 1].filter((side) => !isEngine(players[side]));
    const [{ steps }, { kit, owned, first }] = await Promise.all([
      loadEditor(room.game),
      ask("setup/kit", { game, collecting }),
    ]);
    if (this.closed) return;
    Object.assign(this, { kit, owned });
    const chosen = players.map(async (player, side) => {
      tokens[side] ??= isEngine(player) ? await this.chooseFor(side) : first[side];
      this.keep();
    });
    const turns = steps.flatMap((step) => people.map((side) => ({ step, side })));
    for (const { step, side } of turns.slice(draft.turn)) {
      if (step.open) await chosen[1 - side];
      else if (people.length > 1) await this.handOver(side);
      await this.edit(step, side, step.open ? tokens[1 - side] : null);
      draft.turn += 1;
      this.keep();
    }
    put(this.element, html("div", { class: "curtain" }, html("h2", {}, "Laying out the board…")));
    await Promise.all(chosen);
    const { fen } = await ask("setup/join", { game, setups: tokens });
    if (!this.closed) room.start(newMatch({ fen, players, setups: collecting ? tokens : null }));
  }

  keep() {
    if (!this.closed) remember(`setup.${this.room.game.name}`, this.draft);
  }

  async chooseFor(side) {
    const { game } = this.room;
    const player = this.draft.players[side];
    try {
      return (await askEngine(seatOf(side), { job: "setup", game: game.name, side, ...player })).setup;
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
          button("Cancel", () => this.room.resumeMatch(), { class: "link" }),
        ),
      );
      ready.focus();
    });
  }

  /** One turn at the editor, which lasts until the person is done. */
  edit(step, side, other) {
    const { room, kit, owned, draft } = this;
    const { collecting, tokens, turn } = draft;
    const game = room.game.name;
    const [stage, tools] = [html("section", { class: "stage" }), html("section", { class: "card tools" })];
    const verdict = html("p", { class: "problem verdict", role: "status" });
    const done = button("Done", null, { class: "primary" });
    const onChange = async (changed) => {
      if (draft.turn !== turn) return; // a suggestion that came too late
      tokens[side] = changed;
      this.keep();
      done.disabled = true;
      const finding = html("p");
      const legal = await attempt(finding, () => ask("setup/check", { game, token: changed, collecting }));
      if (tokens[side] !== changed) return;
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
    const adopt = (offered) => mount(step.adopt?.(tokens[side], offered) ?? offered);
    const suggest = async () =>
      adopt(
        (await (collecting ? ask("collection/suggest", { game }) : askEngine("coach", { job: "setup", game, side })))
          .setup,
      );
    mount(tokens[side]);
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
            button("Saved", () => savedSetups(room.game, tokens[side], adopt)),
            button("Cancel", () => room.resumeMatch()),
          ),
        ),
      ),
    );
    heading.focus({ preventScroll: true });
    return new Promise((resolve) => done.addEventListener("click", resolve));
  }
}
