"""The `linsweep` command: hands the process over to the program that is in this package."""

import os
import signal
import sys

from ._library import PREFIX, Error, library

EXIT_ERROR = 3  # an uncaught exception's status, 1, would mean that a history is invalid


def main() -> None:
    try:
        library()  # the program needs the same system libraries, and this names their packages
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execv(PREFIX / "bin/linsweep", ["linsweep", *sys.argv[1:]])
    except (Error, OSError) as error:
        print(f"linsweep: {error}", file=sys.stderr)
        sys.exit(EXIT_ERROR)


if __name__ == "__main__":
    main()
