"""Another process that uses the card."""
import contextlib
import subprocess
from pathlib import Path

from product import PROGRAM


@contextlib.contextmanager
def neighbour(busy_ms, period_ms):
    command = [Path(PROGRAM).with_name("busy_card"), str(busy_ms), str(period_ms)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "busy\n"
            yield
        finally:
            process.kill()
