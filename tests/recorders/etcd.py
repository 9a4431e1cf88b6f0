"""usage: etcd.py FOLDER

Records registers on an etcd of three nodes, which are paused and killed in turn: once with linearizable reads
and once with serializable ones. The nodes are this script's own children, and listen only on 127.0.0.1."""

import base64
import contextlib
import http.client
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from recording import History, Keyword, await_server

NODES, CLIENTS, KEYS, VALUES = 3, 6, 3, 5
TICK = 0.08  # seconds; all clients invoke on the same ticks, so that a short history still has much overlap
TIMEOUT, FAULT, CALM = 0.3, 1.0, 0.6  # seconds: for a request, that a fault lasts, and between faults
NEMESIS = Keyword("nemesis")


class NoAnswer(Exception):
    """The request may or may not have taken effect."""


def encode(number):
    return base64.b64encode(str(number).encode()).decode()


class Connection(http.client.HTTPConnection):
    """One node's JSON gateway."""

    def __init__(self, port):
        super().__init__("127.0.0.1", port, timeout=TIMEOUT)

    def call(self, method, **request):
        try:
            self.request("POST", f"/v3/kv/{method}", json.dumps(request))
            response = self.getresponse()
            if response.status != http.client.OK:
                raise NoAnswer
            return json.load(response)
        except (OSError, http.client.HTTPException) as error:
            raise NoAnswer from error

    def read(self, key, serializable):
        found = self.call("range", key=encode(key), serializable=serializable).get("kvs")
        return int(base64.b64decode(found[0]["value"])) if found else None

    def write(self, key, value):
        self.call("put", key=encode(key), value=encode(value))

    def cas(self, key, old, new):
        test = {"key": encode(key), "target": "VALUE", "result": "EQUAL", "value": encode(old)}
        put = {"request_put": {"key": encode(key), "value": encode(new)}}
        return self.call("txn", compare=[test], success=[put]).get("succeeded", False)


class Node:
    def __init__(self, name, folder, port, peers):
        self.name, self.port, self.log = name, port, folder / f"{name}.log"
        url = f"http://127.0.0.1:{port}"
        settings = {
            "name": name,
            "data-dir": folder / name,
            "listen-client-urls": url,
            "advertise-client-urls": url,
            "listen-peer-urls": peers[name],
            "initial-advertise-peer-urls": peers[name],
            "initial-cluster": ",".join(f"{peer}={address}" for peer, address in peers.items()),
            "heartbeat-interval": 30,
            "election-timeout": 300,
        }
        self.command = ["etcd", *(f"--{setting}={value}" for setting, value in settings.items())]

    def start(self):
        # A bare environment, since etcd would obey ETCD_* and proxy variables.
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stderr=log, env={"PATH": os.environ["PATH"]})

    def kill(self):
        self.process.kill()
        self.process.wait()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def has_quorum(self):
        with contextlib.closing(Connection(self.port)) as connection, contextlib.suppress(NoAnswer):
            connection.read(0, serializable=False)
            return True
        return False


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


@contextlib.contextmanager
def cluster():
    ports = free_ports(2 * NODES)
    peers = {f"n{index + 1}": f"http://127.0.0.1:{ports.pop()}" for index in range(NODES)}
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        nodes = [Node(name, Path(folder), ports.pop(), peers) for name in peers]
        for node in nodes:
            node.start()
            stack.callback(node.kill)
        for node in nodes:
            await_server(node.process, node.log, node.has_quorum)
        yield nodes


def operate(history, process, connection, serializable):
    """Records one random operation. False if it crashed."""
    key, old, new = random.randrange(KEYS), random.randrange(VALUES), random.randrange(VALUES)
    f, value = random.choice([("read", None), ("read", None), ("write", new), ("cas", [old, new])])
    history.record(process, "invoke", f, [key, value])
    kind = "ok"
    try:
        if f == "read":
            value = connection.read(key, serializable)
        elif f == "write":
            connection.write(key, new)
        elif not connection.cas(key, old, new):
            kind = "fail"
    except NoAnswer:
        kind = "fail" if f == "read" else "info"
    history.record(process, kind, f, [key, value])
    return kind != "info"


def client(history, process, node, serializable, done):
    while not done.wait(TICK - time.monotonic() % TICK):
        with contextlib.closing(Connection(node.port)) as connection:
            # Nothing is invoked on a dead node, so a failed cas always means that the value differed.
            try:
                connection.connect()
            except OSError:
                continue
            if not operate(history, process, connection, serializable):
                process += CLIENTS


def nemesis(history, nodes):
    for fault, repair in ((Node.pause, Node.resume), (Node.kill, Node.start)):
        for node in nodes:
            for action, wait in ((fault, CALM), (repair, FAULT)):
                time.sleep(wait)
                history.record(NEMESIS, "info", action.__name__, node.name)
                action(node)
            await_server(node.process, node.log, node.has_quorum)
    time.sleep(CALM)


def record(serializable):
    history, done = History(), threading.Event()
    with cluster() as nodes, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [
            pool.submit(client, history, index, nodes[index % NODES], serializable, done)
            for index in range(CLIENTS)
        ]
        try:
            nemesis(history, nodes)
        finally:
            done.set()
        for each in clients:
            each.result()
    return history


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for reads in ("linearizable", "serializable"):
        record(reads == "serializable").save(Path(sys.argv[1], f"etcd-{reads}.edn"))
