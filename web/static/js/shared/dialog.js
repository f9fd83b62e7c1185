import { button, html } from "./dom.js";
import { icon } from "./icons.js";

/** Opens a modal dialog in place of any other. It leaves the page when it closes. */
export function openDialog(title, kind, ...children) {
  closeDialog();
  const dialog = html(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => dialog.remove() },
    html(
      "header",
      {},
      html("h2", {}, title),
      button(icon("close"), closeDialog, { class: "quiet", "aria-label": "Close" }),
    ),
    html("div", { class: "body" }, children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

export const problemLine = () => html("p", { class: "problem", role: "alert" });
