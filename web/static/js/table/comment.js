// The dialog in which a move gets a comment and a mark. Closing it in any way keeps them.

import { closeDialog, openDialog, radios } from "../shared/dialog.js";
import { button, html } from "../shared/dom.js";
import { numberOf } from "./tree.js";

const MAX_LENGTH = 10_000;
const MARKS = { 0: "None", 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };

/** By PGN's numbers. */
export const GLYPHS = { ...MARKS, 10: " =", 13: " ∞", 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+" };

export const isMark = (glyph) => glyph in MARKS;

export function openComment({ link, node }) {
  const move = link.saved.tree.nodes[node];
  const box = html(
    "textarea",
    { class: "prose", rows: 4, maxlength: MAX_LENGTH, "aria-label": "Comment", autofocus: true },
    move.comment,
  );
  const marked = move.glyphs.find(isMark) ?? 0;
  let glyph = marked;
  const keep = () => {
    removeEventListener("beforeunload", keep);
    if (box.value !== move.comment) link.change("comment", { node, text: box.value, was: move.comment });
    if (glyph !== marked) link.change("judge", { node, glyph });
  };
  addEventListener("beforeunload", keep);
  openDialog(
    node ? `After ${numberOf(move)} ${move.text}` : "Before the first move",
    "",
    box,
    node > 0 && radios("Mark", MARKS, String(marked), (value) => (glyph = Number(value)), "compact"),
    html("footer", {}, button("Done", closeDialog, { class: "primary" })),
  ).addEventListener("close", keep);
}
