"""The `tilefish` command. Its commands parse, call and print."""
