"""Runs a wait again and again, with Ctrl-C at each place where Python can hear it, and prints how many there were.

Those are the entry of a function, and the return from a compiled one. A lock that is left locked hangs this program.
"""

import faulthandler
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tilefish.arena.play.waiting import map_interruptibly
from tilefish.engine.core.threads import interruptibly

WORK_SECONDS = 0.002


def for_a_thread(listen):
    listen()
    interruptibly(lambda: time.sleep(WORK_SECONDS), lambda: None)


def for_an_executor(listen):
    with ThreadPoolExecutor(1) as pool:
        listen()
        try:
            list(map_interruptibly(pool, time.sleep, [WORK_SECONDS]))
        finally:
            sys.setprofile(None)


def is_interrupted(wait, place):
    places = count()

    def press(_frame, event, _argument):
        if event in ("call", "c_return") and next(places) == place:
            signal.raise_signal(signal.SIGINT)

    try:
        wait(lambda: sys.setprofile(press))
    except KeyboardInterrupt:
        pass
    except RuntimeError as error:  # what Python's own `Thread.start` can make of it
        if not isinstance(error.__context__, KeyboardInterrupt):
            raise
    sys.setprofile(None)
    return next(places) > place


if __name__ == "__main__":
    faulthandler.dump_traceback_later(60, exit=True)
    print(next(place for place in count() if not is_interrupted(globals()[sys.argv[1]], place)))
