"""The command `vsets`, also run by `python -m vsets`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command, and returns its exit code."""
    # The command has its own answer to Ctrl-C, which a KeyboardInterrupt would follow.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["vsets", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
