import { html, recoverFocus } from "./dom.js";
import { iconButton } from "./icons.js";

/** Opens a modal dialog in place of any other. It leaves the page when it closes. */
export function openDialog(title, kind, ...children) {
  closeDialog();
  const onclose = () => {
    dialog.remove();
    recoverFocus();
  };
  const dialog = html(
    "dialog",
    { class: kind, "aria-label": title, onclose },
    html("header", {}, html("h2", {}, title), iconButton("close", "Close", closeDialog)),
    html("div", { class: "body" }, children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

/** One of several, whose `labels` are by value. */
export const radios = (legend, labels, current, onChoice, kind = "") =>
  html(
    "fieldset",
    { class: `segments ${kind}` },
    html("legend", {}, legend),
    Object.entries(labels).map(([value, label]) =>
      html(
        "label",
        {},
        html("input", {
          type: "radio",
          name: legend,
          "data-key": `${legend} ${value}`,
          checked: value === current,
          onchange: () => onChoice(value),
        }),
        label,
      ),
    ),
  );

export const problemLine = () => html("p", { class: "problem", role: "alert" });
