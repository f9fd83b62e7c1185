"""The linear equations of a graph with weighted edges, in which vertex 0 is held at zero."""

from heapq import heapify, heappop, heappush

import numpy as np

MOST_NEIGHBOURS = 12  # of a vertex that is worth eliminating by itself
SPARSE_EDGES = 60  # for each vertex, an edge that is given twice counting twice

Neighbours = dict[int, float]


def matrix_of(size: int, first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The graph's Laplacian."""
    matrix = np.bincount(first * size + second, -weights, size * size).reshape(size, size)
    matrix = matrix + matrix.T
    np.fill_diagonal(matrix, -matrix.sum(axis=1))
    return matrix


def solve(first: np.ndarray, second: np.ndarray, weights: np.ndarray, right: np.ndarray) -> np.ndarray:
    """For a connected graph, and one right-hand side or columns of them.

    Vertices with few neighbours are eliminated first, so a ladder or a gauntlet leaves no dense matrix to solve.
    """
    size, values = len(right), right.astype(float)
    eliminated: list[tuple[int, Neighbours]] = []
    if len(weights) <= SPARSE_EDGES * size:
        graph: list[Neighbours] = [{} for _ in range(size)]
        for a, b, weight in zip(first.tolist(), second.tolist(), weights.tolist(), strict=True):
            graph[a][b] = graph[b][a] = graph[a].get(b, 0) + weight
        eliminated = _eliminate(graph)
        edges = np.array([(a, b, weight) for a in range(size) for b, weight in graph[a].items() if a < b])
        first, second = edges.reshape(-1, 3).T[:2].astype(int)
        weights = edges.reshape(-1, 3)[:, 2]
    for vertex, neighbours in eliminated:
        values[vertex] /= sum(neighbours.values())
        for other, weight in neighbours.items():
            values[other] += weight * values[vertex]
    core = np.union1d(first, second)
    if len(core):
        matrix = matrix_of(len(core), np.searchsorted(core, first), np.searchsorted(core, second), weights)
        values[core[1:]] = np.linalg.solve(matrix[1:, 1:], values[core[1:]])
    values[0] = 0
    for vertex, neighbours in reversed(eliminated):
        values[vertex] += sum(weight * values[other] for other, weight in neighbours.items()) / sum(neighbours.values())
    return values


def _eliminate(graph: list[Neighbours]) -> list[tuple[int, Neighbours]]:
    """In the order of minimum degree: each vertex, with the neighbours that it had. They are joined in its place."""
    queue = [(len(neighbours), vertex) for vertex, neighbours in enumerate(graph)]
    heapify(queue)
    eliminated = []
    while queue and queue[0][0] <= MOST_NEIGHBOURS:
        degree, vertex = heappop(queue)
        if not vertex or degree != len(graph[vertex]):
            continue
        neighbours, graph[vertex] = graph[vertex], {}
        total = sum(neighbours.values())
        for a, weight in neighbours.items():
            del graph[a][vertex]
            graph[a].update({b: graph[a].get(b, 0) + weight * neighbours[b] / total for b in neighbours if b != a})
            heappush(queue, (len(graph[a]), a))
        eliminated.append((vertex, neighbours))
    return eliminated
