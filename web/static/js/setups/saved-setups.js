// Setups kept by name in the user's data folder, and setups as text.

import { ask, attempt } from "../shared/api.js";
import { closeDialog, openDialog, problemLine } from "../shared/dialog.js";
import { button, html, put, redraw } from "../shared/dom.js";
import { iconButton } from "../shared/icons.js";

const MAX_NAME_LENGTH = 60;

function line(input, label, action) {
  const onsubmit = (event) => {
    event.preventDefault();
    action(input.value);
  };
  return html("form", { class: "row", onsubmit }, input, html("button", {}, label));
}

/**
 * `use(token)` hears the setup that the person picks, and may refuse it.
 * What another side has saved since the setting up began is not shown.
 */
export async function savedSetups({ kind, link }, side, token, use) {
  const [listProblem, nameProblem, textProblem] = [problemLine(), problemLine(), problemLine()];
  const [list, news] = [html("div", { class: "shelf" }), html("p", { class: "verdict", role: "status" })];
  const secrets = new Map(Object.entries(link.saved.draft.secrets));
  const isShown = ([name]) => (secrets.get(name) ?? side) === side;
  let known = [];
  const pick = (problem, chosen) =>
    attempt(problem, async () => {
      use(await chosen());
      closeDialog();
    });
  const update = (problem, question, details) => {
    news.textContent = "";
    return attempt(problem, async () => draw(await ask(question, { ...kind, ...details })));
  };
  const save = async (typed) => {
    const name = typed.trim().split(/\s+/).join(" ");
    if (name && !known.includes(name) && (await link.change("keep_secret", { side, name }))) return;
    if (await update(nameProblem, "setup/save", { name, token, unfinished: true })) put(news, `Saved as “${name}”.`);
  };
  const drawEntry = ([name, saved]) =>
    html(
      "div",
      { class: "row" },
      button([html("b", {}, name), html("small", {}, saved)], () => pick(listProblem, () => saved), { class: "saved" }),
      iconButton("bin", `Delete ${name}`, () => update(listProblem, "setup/forget", { name }), { "data-key": name }),
    );
  const drawDeleted = ([name, saved]) =>
    html(
      "div",
      { class: "spread dim" },
      html("s", {}, name),
      button("Restore", () => update(listProblem, "setup/save", { name, token: saved, unfinished: true }), {
        class: "link",
        "aria-label": `Restore ${name}`,
        "data-key": name,
      }),
    );
  const draw = ({ setups, deleted }) => {
    const [shown, restorable] = [setups.filter(isShown), deleted.filter(isShown).reverse()];
    known = setups.map(([name]) => name);
    redraw(
      list,
      shown.length ? shown.map(drawEntry) : html("p", { class: "dim" }, "None yet."),
      restorable.length > 0 && [html("h3", {}, "Deleted"), restorable.map(drawDeleted)],
    );
  };
  await update(listProblem, "setup/list");
  openDialog(
    "Saved setups",
    "",
    html("h3", {}, "Save this one, finished or not"),
    line(
      html("input", { "aria-label": "Name", placeholder: "A name", required: true, maxlength: MAX_NAME_LENGTH }),
      "Save",
      save,
    ),
    nameProblem,
    news,
    html("h3", {}, "As text"),
    line(
      html("input", { "aria-label": "Setup as text", value: token, spellcheck: "false", class: "code" }),
      "Use",
      (text) => pick(textProblem, async () => (await ask("setup/check", { ...kind, token: text })).setup),
    ),
    textProblem,
    html("h3", {}, "Yours"),
    listProblem,
    list,
  );
}
