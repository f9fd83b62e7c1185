"""UGI, UCI and XBoard: the engine's side, and a client for other engines."""
