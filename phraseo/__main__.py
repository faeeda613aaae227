"""`phraseo` and `python -m phraseo`: Ctrl-C ends them quietly, from their first import on."""

import os
import signal
import sys
from typing import Any

INTERRUPTED = 130


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # arguments and file names could hold no accent
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # By default, idle threads of the matrix library spin for a long time after each small product.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        if interrupted:
            _leave()
        interrupted = True
        sys.unraisablehook = _leave  # Python ignores an exception that falls inside a finaliser
        if logging := sys.modules.get("logging"):
            logging.disable()
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    try:
        from phraseo import cli

        cli.main()
    finally:
        if interrupted:  # libraries turn the interruption into errors of every kind
            _leave()
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _leave(*_: Any) -> None:
    """Nothing needs to be wound up: a lexicon is safe whenever its program ends."""
    os.write(2, b"Interrupted.\n")
    os._exit(INTERRUPTED)


if __name__ == "__main__":
    main()
