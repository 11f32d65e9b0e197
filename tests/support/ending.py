"""For tests that end the program with a signal."""
import contextlib
import os
import resource
import signal
from pathlib import Path

# The program leaves an ignored signal ignored, and the tests may have been started with some.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def staged_sizes(process, folder):
    """The sizes of the files that the process has open in the folder, with a name or without."""
    sizes = []
    with contextlib.suppress(OSError):  # a file may be closed meanwhile
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            if Path(os.readlink(link)).parent == folder.resolve():
                sizes.append(link.stat().st_size)
    return sizes
