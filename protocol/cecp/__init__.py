"""The engine's side of XBoard's protocol, CECP 2."""
