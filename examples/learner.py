"""Learns Iro from nothing by self-play (actor-critic), and plays it by MCTS on what it has learnt. Needs PyTorch.

python examples/learner.py [SECONDS] [GAMES]
"""

import random
import sys
import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tilefish.engine import Board, Searcher
from tilefish.envs import Batch

GAME, BATCH, PLIES = "iro", 128, 8
DISCOUNT, ENTROPY_BONUS, SIMULATIONS = 0.95, 0.01, 8


class Network(nn.Module):  # type: ignore[misc]
    """One hidden layer, under a policy and a value."""

    def __init__(self, inputs: int, actions: int, hidden: int = 64) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Flatten(), nn.Linear(inputs, hidden), nn.LeakyReLU())
        self.policy, self.value = nn.Linear(hidden, actions), nn.Linear(hidden, 1)

    def forward(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> tuple[Tensor, Tensor]:
        """Log-probabilities and values. The arrays are copied, since the next step rewrites them."""
        units = self.body(torch.tensor(observations))
        logits = self.policy(units).masked_fill(~torch.tensor(masks), -30.0)
        return logits.log_softmax(1), self.value(units).tanh().squeeze(1)

    def evaluate(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> tuple[Tensor, Tensor]:
        """As `evaluator=` wants it."""
        with torch.no_grad():
            log_policy, values = self(observations, masks)
        return log_policy.exp() * torch.tensor(masks), values


def learn(network: Network, optimiser: torch.optim.Optimizer, batch: Batch) -> None:
    """Plays a few plies of every game, and makes the moves that did better than expected likelier."""
    steps = []
    for _ in range(PLIES):
        log_policy, values = network(batch.observations, batch.masks)
        policy, movers = log_policy.exp(), batch.turns.copy()
        totals = (policy.detach() * torch.tensor(batch.masks)).cumsum(1)
        actions = torch.searchsorted(totals, (1 - torch.rand(BATCH, 1)) * totals[:, -1:])
        rewards, done = batch.step(actions.squeeze(1))
        # The next position's value is its own mover's, and counts for nothing if the game has started again.
        weights = DISCOUNT * np.where(batch.turns == movers, 1, -1) * ~done
        steps.append(
            (log_policy.gather(1, actions).squeeze(1), -(policy * log_policy).sum(1), values, rewards, weights)
        )
    returns, loss = network.evaluate(batch.observations, batch.masks)[1], 0
    for log_chance, entropy, values, rewards, weights in reversed(steps):
        returns = torch.tensor(rewards) + torch.tensor(weights).float() * returns
        surprise = returns - values
        loss += (surprise.square() - surprise.detach() * log_chance - ENTROPY_BONUS * entropy).mean()
    optimiser.zero_grad()
    torch.as_tensor(loss).backward()
    optimiser.step()


def wins_against_random(network: Network, games: int) -> float:
    searcher, rng, wins = Searcher(algorithm="mcts", evaluator=network.evaluate), random.Random(0), 0
    for number in range(games):
        board, (side, win) = Board(GAME), [("w", "1-0"), ("b", "0-1")][number % 2]
        while board.result() == "*":
            moves = searcher.search(board, nodes=SIMULATIONS).pv[:1] if board.turn == side else board.legal_moves
            board.push(rng.choice(moves))
        wins += board.result() == win
    return wins / games


def main(seconds: str = "60", games: str = "200") -> None:
    torch.manual_seed(0)
    batch = Batch(GAME, BATCH, setups="default")
    network = Network(batch.observations[0].size, batch.masks.shape[1])
    optimiser = torch.optim.Adam(network.parameters(), 0.002)
    print(f"Untrained, it wins {wins_against_random(network, int(games)):.0%} against random moves.")
    deadline, plies = time.perf_counter() + float(seconds), 0
    while time.perf_counter() < deadline:
        learn(network, optimiser, batch)
        plies += PLIES * BATCH
    print(f"After {plies:,} plies of self-play, it wins {wins_against_random(network, int(games)):.0%}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
