// What the browser remembers: preferences, and work that the server has not got yet. Games are in the library.
// A tab finds its own again after a reload, and a new tab starts from the latest of any.

const PREFIX = "tilefish.1."; // with the format's version
const [TAB, BROWSER] = ["sessionStorage", "localStorage"];

/** Storage that is forbidden or damaged holds nothing, and play goes on when it is full. */
function use(store, action) {
  try {
    return action(window[store]);
  } catch {
    return null;
  }
}

const read = (store, name) => use(store, (items) => JSON.parse(items.getItem(PREFIX + name)));
const write = (store, name, value) => use(store, (items) => items.setItem(PREFIX + name, JSON.stringify(value)));

/** This tab's value and the browser's, where they have one. */
export const recallEach = (name) => [TAB, BROWSER].map((store) => read(store, name)).filter((value) => value !== null);
export const recall = (name) => recallEach(name)[0] ?? null;
export const recallInTab = (name) => read(TAB, name);

export const remember = (name, value) => [TAB, BROWSER].forEach((store) => write(store, name, value));
export const rememberInTab = (name, value) => write(TAB, name, value);
export const forget = (name) =>
  [TAB, BROWSER].forEach((store) => use(store, (items) => items.removeItem(PREFIX + name)));

/** Removes and returns all the browser's values whose names begin so. */
export function takeAll(beginning) {
  const keys = (use(BROWSER, Object.keys) ?? []).filter((key) => key.startsWith(PREFIX + beginning));
  return keys.flatMap((key) => {
    const name = key.slice(PREFIX.length);
    const value = read(BROWSER, name);
    forget(name);
    return value === null ? [] : [value];
  });
}
