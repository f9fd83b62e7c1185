import { loadSprites } from "../../js/shared/artwork.js";
import { svg } from "../../js/shared/dom.js";

const sprite = await loadSprites(new URL("pieces.svg", import.meta.url));

// By a faction's place in the roster.
const FACTION_COLOURS = ["#d0453e", "#3f9b52", "#e08a1e", "#4a86d8", "#9a62cf", "#24a5a5", "#d45fa0", "#8d9a2b"];
const STAR = "M0-11.5l3.6 7.2 7.9 1.2-5.7 5.6 1.3 7.9L0 6.6l-7.1 3.8 1.3-7.9-5.7-5.6 7.9-1.2z";

export const drawGround = (ground) =>
  ground.endsWith("hill") && svg("path", { class: "summit", d: "M24 70l18-32 9 15 7-10 18 27z" });

/** A piece of a user's roster that has no picture looks like the one it stands in for, with its letter on a shield. */
export function drawPiece({ name, letter, look: { faction, level = 1, role } }) {
  const picture = sprite(name);
  const style = faction === undefined ? {} : { "--faction": FACTION_COLOURS[faction % FACTION_COLOURS.length] };
  const shield = [
    svg("path", { class: "accent", d: "M64 46h30v18q0 12-15 18-15-6-15-18z" }),
    svg("text", { class: "initial", x: 79, y: 62 }, letter),
  ];
  const stars = Array.from({ length: level > 1 ? level : 0 }, (_, index) =>
    svg("path", {
      class: "star",
      d: STAR,
      transform: `translate(${50 + 20 * (index - (level - 1) / 2)} 85) scale(.88)`,
    }),
  );
  return svg("g", { class: "figure", style }, picture ?? sprite(role), sprite("base"), !picture && shield, stars);
}
