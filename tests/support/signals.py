"""Keeps the way in which the tests were started from changing how their programs take signals."""

import signal


def heed_signals():
    """A background job ignores Ctrl-C, and nohup SIGHUP. Programs started from here inherit that, but no handler."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
