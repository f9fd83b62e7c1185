// Ways through a game's tree. A node is an index into `nodes`; 0 is the start, and a first child continues its line.

/** The nodes from the first move to this one. */
export function pathTo({ nodes }, node) {
  const path = [];
  for (; node; node = nodes[node].parent) path.push(node);
  return path.reverse();
}

export const movesTo = (tree, node) => pathTo(tree, node).map((step) => tree.nodes[step].move);

/** The nodes that follow this one in its line. */
export function lineAfter({ nodes }, node) {
  const line = [];
  while ((node = nodes[node].children[0])) line.push(node);
  return line;
}

export const siblingsOf = ({ nodes }, node) => (node ? nodes[nodes[node].parent].children : [0]);

export const isVariation = (tree, node) => pathTo(tree, node).some((step) => siblingsOf(tree, step)[0] !== step);

/** Whether the game as it stands has come through the node. */
export const wasPlayed = ({ tree, head }, node) => node === 0 || pathTo(tree, head).includes(node);

export const numberOf = ({ number, side }) => `${number}${side ? "…" : "."}`;
