"""The engine's side of UGI and UCI."""
