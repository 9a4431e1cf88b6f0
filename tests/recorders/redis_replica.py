"""usage: redis_replica.py primary|replica | linsweep check --follow -

Records registers in Redis as it goes. Clients write to a primary, and read from it or from its replica. Both
servers are this script's own children, and listen only on loopback. The replica reaches the primary through a
relay, which can hold back the writes for as long as a test likes."""

import contextlib
import itertools
import random
import socket
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from recording import START_TIMEOUT, History, await_server

LOOPBACK = "127.0.0.1"
CLIENTS, OPERATIONS_EACH, KEYS = 4, 300, 3
CAS = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('SET', KEYS[1], ARGV[2]) end"


@contextlib.contextmanager
def connect(port):
    """Yields a function that sends a command, and returns its answer as text, or None."""
    with socket.create_connection((LOOPBACK, port), START_TIMEOUT) as link, link.makefile("rb") as answers:

        def command(*words):
            parts = [f"*{len(words)}", *(f"${len(str(word))}\r\n{word}" for word in words), ""]
            link.sendall("\r\n".join(parts).encode())
            line = answers.readline().decode().rstrip()
            if not line or line[0] == "-":
                raise RuntimeError(f"Redis answered {words[0]} with {line!r}")
            if line[0] != "$":
                return line[1:]
            return None if line == "$-1" else answers.read(int(line[1:]) + 2)[:-2].decode()

        yield command


@contextlib.contextmanager
def server(*settings):
    """Yields its port. Nothing connects to that before the server's own log says that it has it."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", LOOPBACK, "--port", port, "--save", "", *settings]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with (
            log.open("w") as output,
            subprocess.Popen(list(map(str, command)), stdout=output, cwd=folder) as process,
        ):
            try:
                await_server(process, log, lambda: "Ready to accept connections" in log.read_text())
                yield port
            finally:
                process.kill()


def forward(source, sink, passes):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            passes.wait()
            sink.sendall(data)


@dataclass
class Cluster:
    primary: int
    replica: int
    replicates: threading.Event  # while it is clear, nothing from the primary reaches the replica


@contextlib.contextmanager
def cluster():
    replicates, always = threading.Event(), threading.Event()
    replicates.set()
    always.set()
    with contextlib.ExitStack() as stack:
        primary = stack.enter_context(server("--repl-diskless-sync", "no"))
        relay = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        replica = stack.enter_context(server("--replicaof", *relay.getsockname()))
        relay.settimeout(START_TIMEOUT)
        near = stack.enter_context(relay.accept()[0])
        far = stack.enter_context(socket.create_connection((LOOPBACK, primary)))
        stack.callback(replicates.set)
        for source, sink, passes in ((far, near, replicates), (near, far, always)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=forward, args=(source, sink, passes), daemon=True).start()
        with connect(primary) as command:
            command("SET", "started", 1)
            await_replica(command)
        yield Cluster(primary, replica, replicates)


def await_replica(command):
    """Until the replica has what this connection has written."""
    if command("WAIT", 1, 1000 * START_TIMEOUT) != "1":
        raise RuntimeError("the replica did not acknowledge a write")


def read(history, process, command, key):
    history.record(process, "invoke", "read", [key, None])
    value = command("GET", key)
    history.record(process, "ok", "read", [key, value and int(value)])
    return value and int(value)


def write(history, process, command, key, value, waits=False):
    history.record(process, "invoke", "write", [key, value])
    command("SET", key, value)
    if waits:
        await_replica(command)
    history.record(process, "ok", "write", [key, value])


def cas(history, process, command, key, old, new):
    history.record(process, "invoke", "cas", [key, [old, new]])
    history.record(
        process, "ok" if command("EVAL", CAS, 1, key, old, new) else "fail", "cas", [key, [old, new]]
    )


def client(history, process, primary, read_from):
    """A write waits for the replica if reads go there, which keeps them linearizable."""
    values, seen = itertools.count(process, CLIENTS), {}
    with connect(primary) as writer, connect(read_from) as reader:
        for _ in range(OPERATIONS_EACH):
            key, choice = random.randrange(KEYS), random.randrange(3)
            if choice == 0:
                write(history, process, writer, key, next(values), waits=read_from != primary)
            elif choice == 1 and read_from == primary and seen.get(key) is not None:
                cas(history, process, writer, key, seen[key], next(values))
            else:
                seen[key] = read(history, process, reader, key)


def run_clients(history, servers, read_from):
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda process: client(history, process, servers.primary, read_from), range(CLIENTS)))


def read_behind_a_write(history, servers, read_from):
    """Writes -1, and then -2 while replication is held up, and reads. Returns what that gave."""
    with connect(servers.primary) as writer, connect(read_from) as reader:
        write(history, 0, writer, 0, -1, waits=True)
        servers.replicates.clear()
        write(history, 0, writer, 0, -2)
        value = read(history, 1, reader, 0)
        servers.replicates.set()
        return value


if __name__ == "__main__":
    if sys.argv[1:] not in (["primary"], ["replica"]):
        sys.exit(__doc__)
    with cluster() as started:
        live = History(sys.stdout)
        run_clients(live, started, getattr(started, sys.argv[1]))
        read_behind_a_write(live, started, getattr(started, sys.argv[1]))
