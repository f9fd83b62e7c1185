// A Gryphon set: which pieces of the back rank give way to a faction's, and at what levels.

import { Workbench, cellName } from "../../js/setups/editing.js";
import { button, html, redraw } from "../../js/shared/dom.js";
import { drawKey, drawPortrait } from "../../js/shared/portrait.js";

function mount({ art, kit, side, token, owned, onChange }) {
  const [field, upgrades = ""] = token.split(":");
  let rank = [...field];
  const levels = new Map([...upgrades.matchAll(/(\D)(\d)/g)].map(([, letter, level]) => [letter, Number(level)]));
  const letterOf = (recruit) => recruit.levels[0].letter;
  const levelOf = (letter) => levels.get(letter) ?? 1;
  const mostLevel = (recruit) => (owned ? (owned[recruit.levels[0].name] ?? 0) : recruit.levels.length);
  const recruits = kit.factions.flatMap(({ pieces }) => pieces);
  const pieceOf = (letter) => ({
    ...(kit.standard[letter] ?? recruits.find((recruit) => letterOf(recruit) === letter).levels[levelOf(letter) - 1]),
    side,
  });
  const factionBy = (test) => kit.factions.find(({ pieces }) => pieces.some(test));
  let faction = factionBy((recruit) => rank.includes(letterOf(recruit))) ?? factionBy(mostLevel) ?? kit.factions[0];
  let inspected = rank[3];

  function changed() {
    draw();
    const pairs = [...levels]
      .filter(([letter, level]) => level > 1 && rank.includes(letter))
      .map((pair) => pair.join(""))
      .sort();
    onChange([rank.join(""), pairs.join("")].filter(Boolean).join(":"));
  }
  function standIn(role) {
    const recruit = faction.pieces.find((recruit) => recruit.role === role && mostLevel(recruit));
    return recruit ? letterOf(recruit) : role;
  }
  function enlist(chosen) {
    faction = chosen;
    rank = [...kit.rank].map(standIn);
    inspected = rank[3];
    changed();
  }
  function setLevel(recruit, level) {
    inspected = level ? letterOf(recruit) : recruit.role;
    if (level) levels.set(inspected, level);
    if (!level || !rank.includes(inspected))
      rank = rank.map((letter, file) => (kit.rank[file] === recruit.role ? inspected : letter));
    changed();
  }
  function tap(cell) {
    const file = rank.findIndex((_, x) => cellName(x, 0) === cell);
    if (file >= 0) inspected = rank[file] = rank[file] === kit.rank[file] ? standIn(kit.rank[file]) : kit.rank[file];
    changed();
  }

  function drawRecruit(recruit) {
    const { name, look } = recruit.levels[0];
    const current = rank.includes(letterOf(recruit)) ? levelOf(letterOf(recruit)) : 0;
    const levelButton = (level) =>
      button(level || "Off", () => setLevel(recruit, level), {
        "data-key": `${name} ${level}`,
        "aria-label": level ? `${name} at level ${level}` : `${name} off`,
        "aria-pressed": level === current,
        disabled: level > mostLevel(recruit),
      });
    return html(
      "div",
      { class: "recruit" },
      art.piece(pieceOf(letterOf(recruit))),
      html(
        "span",
        {},
        html("b", {}, name),
        html("small", {}, mostLevel(recruit) ? `for a ${look.role}` : "not yet won"),
      ),
      html(
        "span",
        { class: "row" },
        levelButton(0),
        recruit.levels.map((_, index) => levelButton(index + 1)),
      ),
    );
  }
  function draw() {
    const spent = rank.reduce((sum, letter) => sum + levelOf(letter) - 1, 0);
    const piece = pieceOf(inspected);
    redraw(
      bench.tools,
      html(
        "div",
        { class: "files" },
        kit.factions.map((each) =>
          button(each.name, () => enlist(each), { "data-key": each.name, "aria-pressed": each === faction }),
        ),
      ),
      html("div", { class: "army" }, faction.pieces.map(drawRecruit)),
      html(
        "p",
        { class: spent > kit.budget ? "problem" : "" },
        "Upgrades: ",
        html("b", {}, `${spent} of ${kit.budget}`),
        " spent",
      ),
      html(
        "div",
        { class: "about" },
        drawPortrait(art, piece),
        html("div", {}, html("p", { class: "dim" }, html("b", {}, `${piece.name}. `), piece.help), drawKey(piece)),
      ),
    );
    const pieces = rank.flatMap((letter, x) => [
      { ...pieceOf(letter), place: cellName(x, 0) },
      { ...pieceOf("P"), place: cellName(x, 1) },
    ]);
    bench.draw((_, x, y) => ((x + y + side) % 2 ? "light" : "dark"), pieces);
  }

  const bench = new Workbench(
    art,
    { files: 8, ranks: 8, open: 2, grounds: kit.grounds, mirrored: side === 1 },
    { tap, lift: () => false },
  );
  draw();
  return bench.parts;
}

export const steps = [
  {
    title: "choose your set",
    help: "Pick a faction and its levels. Click a piece of the back rank to switch it between the standard piece and the faction's.",
    mount,
  },
];
