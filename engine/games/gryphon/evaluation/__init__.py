"""The hand-written evaluation, and the network's inputs."""
