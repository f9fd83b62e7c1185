// What the browser remembers. A tab finds its own again after a reload, and a new tab starts from the latest of any.

const VERSION = 1;
const STORES = ["sessionStorage", "localStorage"];

export function recall(name) {
  for (const store of STORES) {
    try {
      const text = window[store].getItem(`tilefish.${VERSION}.${name}`);
      if (text) return JSON.parse(text);
    } catch {
      // Storage that is forbidden or damaged holds nothing.
    }
  }
  return null;
}

export function remember(name, value) {
  for (const store of STORES) {
    try {
      window[store].setItem(`tilefish.${VERSION}.${name}`, JSON.stringify(value));
    } catch {
      // Play goes on when storage is forbidden or full.
    }
  }
}
