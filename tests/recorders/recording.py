"""What the recorders share: writing a history as EDN, and waiting for a server to start."""

import threading
import time

START_TIMEOUT = 60  # seconds


class Keyword(str):
    pass


def edn(value):
    if isinstance(value, list):
        return f"[{' '.join(map(edn, value))}]"
    if isinstance(value, Keyword):
        return f":{value}"
    return "nil" if value is None else f'"{value}"' if isinstance(value, str) else str(value)


class History:
    """Record an invocation before its request is sent, and a completion after its answer has come."""

    def __init__(self, live=None):
        """Each line also goes at once to the file `live`, if there is one."""
        self.lines, self.lock, self.live = [], threading.Lock(), live

    def record(self, process, kind, f, value):
        self.add(f"{{:process {edn(process)}, :type :{kind}, :f :{f}, :value {edn(value)}}}\n")

    def add(self, line):
        with self.lock:
            self.lines.append(line)
            if self.live:
                print(line, end="", file=self.live, flush=True)

    def save(self, path):
        path.write_text("".join(self.lines))


def await_server(process, log, is_ready):
    deadline = time.monotonic() + START_TIMEOUT
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"{process.args[0]} did not start:\n{log.read_text()}")
        time.sleep(0.05)
