"""How each system starts a program, waits on its pipes, ends it with its children, and tells how it ended."""

import sys

if sys.platform == "win32":
    from tilefish.protocol.client.system.windows import Child, describe_status, is_from_outside
else:
    from tilefish.protocol.client.system.posix import Child, describe_status, is_from_outside

__all__ = ["Child", "describe_status", "is_from_outside"]
