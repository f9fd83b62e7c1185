"""Makes the wall clock tick as coarsely under Wine as on Windows. Dask waits for ever to see it stand still."""

import time
from functools import partial

TICK_SECONDS = 1 / 64
time.time = partial(lambda fine: fine() // TICK_SECONDS * TICK_SECONDS, time.time)
