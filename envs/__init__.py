"""Environments for learning. `Batch`, and the modules `pettingzoo` and `openspiel`, are public."""

from tilefish.envs.batch import Batch

__all__ = ["Batch"]
