"""Text, TOML, stored JSON, packed files, atomic writes and locks.

Libraries are imported where they are used, since the engine must start without them.
"""

import os

StrPath = str | os.PathLike[str]
