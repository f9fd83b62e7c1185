// The server's questions and answers.

import { sentence } from "./dom.js";

/** Something to tell the user, as opposed to a fault in the page. After a temporary one the same request may work. */
export class Refusal extends Error {
  constructor(message, temporary = false) {
    super(message);
    this.temporary = temporary;
  }
}

export const GONE = "The server does not answer. Start “tilefish serve” again; your games are kept.";

/** Posts an object, or a file as it is. */
export async function ask(question, body = {}) {
  let answer;
  try {
    const response = await fetch(`api/${question}`, {
      method: "POST",
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    answer = await response.json();
  } catch {
    throw new Refusal(GONE, true);
  }
  if (answer.error) throw new Refusal(answer.error, answer.temporary);
  return answer;
}

/** Runs an action, and shows its refusal in an element instead of throwing it. Says whether the action worked. */
export async function attempt(element, action) {
  try {
    await action();
    element.textContent = "";
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    element.textContent = sentence(error.message);
    return false;
  }
}
