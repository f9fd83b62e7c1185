// Setups kept by name in the user's data folder, and setups as text.

import { ask, attempt } from "../shared/api.js";
import { closeDialog, openDialog, problemLine } from "../shared/dialog.js";
import { button, html, put } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

/** `use(token)` hears a legal setup that the person picks. */
export async function savedSetups({ name: game }, token, use) {
  const problem = problemLine();
  const list = html("div", { class: "shelf" });
  const pick = (chosen) =>
    attempt(problem, async () => {
      use((await ask("setup/check", { game, token: chosen })).setup);
      closeDialog();
    });
  const update = (question, details) =>
    attempt(problem, async () => {
      const { setups } = await ask(question, { game, ...details });
      put(list, setups.length ? setups.map(drawEntry) : html("p", { class: "dim" }, "None yet."));
    });
  const drawEntry = ([name, saved]) =>
    html(
      "div",
      { class: "row" },
      button([html("b", {}, name), html("small", {}, saved)], () => pick(saved), { class: "saved" }),
      button(icon("close"), () => update("setup/forget", { name }), { class: "quiet", "aria-label": `Delete ${name}` }),
    );
  const line = (input, label, action) =>
    html(
      "form",
      {
        class: "row",
        onsubmit: (event) => {
          event.preventDefault();
          action(input.value);
        },
      },
      input,
      html("button", {}, label),
    );
  await update("setup/list");
  openDialog(
    "Saved setups",
    "",
    list,
    html("h3", {}, "Save this one"),
    line(html("input", { "aria-label": "Name", placeholder: "A name", required: true }), "Save", (name) =>
      update("setup/save", { name, token }),
    ),
    html("h3", {}, "As text"),
    line(
      html("input", { "aria-label": "Setup as text", value: token, spellcheck: "false", class: "code" }),
      "Use",
      pick,
    ),
    problem,
  );
}
