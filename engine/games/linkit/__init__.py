"""The game linkit."""
