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

/** The first moves of the variations that a record gives after this move. */
export function alternativesTo(tree, node) {
  const [first, ...others] = siblingsOf(tree, node);
  return first === node ? others : [];
}

/** A node and those that follow it in its line, as far as the first that has alternatives. */
export function stretchFrom(tree, node) {
  const stretch = [node];
  while (!alternativesTo(tree, node).length && (node = tree.nodes[node].children[0])) stretch.push(node);
  return stretch;
}

/** The first node off the main line on the way to this one, if there is one. */
export const departureTo = (tree, node) => pathTo(tree, node).find((step) => siblingsOf(tree, step)[0] !== step);

export const isVariation = (tree, node) => departureTo(tree, node) !== undefined;

/** Whether the game as it stands has come through the node. */
export const wasPlayed = ({ tree, head }, node) => node === 0 || pathTo(tree, head).includes(node);

export const numberOf = ({ number, side }) => `${number}${side ? "…" : "."}`;
