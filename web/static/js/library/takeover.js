// Release 0.1.0 kept a game and an unfinished setup of each kind in the browser. They are copied into the library, and
// left where they are.

import { Refusal, ask } from "../shared/api.js";
import { toast } from "../shared/dom.js";
import { recall, recallEach, remember } from "../shared/memory.js";

let done = null;

export function takeOver(catalogue) {
  done ??= copyAll(catalogue);
  return done;
}

async function copyAll({ games }) {
  for (const { name, title } of games)
    for (const kind of ["match", "setup"])
      // This tab's own comes last, so that it is the one that opens.
      for (const value of recallEach(`${kind}.${name}`).reverse()) {
        const [text, taken] = [JSON.stringify(value), `taken.${kind}.${name}`];
        if (recallEach(taken).flat().includes(text)) continue;
        try {
          await ask("library/take-over", { game: name, [kind]: value });
          remember(taken, [...(recall(taken) ?? []), text]);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          toast(
            `A game of ${title} from this browser is not in the library yet: ${error.message}. It stays in the browser.`,
          );
        }
      }
}
