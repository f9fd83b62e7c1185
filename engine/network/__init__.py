"""Efficiently updatable neural networks (NNUE): their files, their inference, and what training needs compiled."""
