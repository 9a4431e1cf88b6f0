"""usage: postgres.py FOLDER

Records transactions on a table of registers, and on one of lists, at each of PostgreSQL's isolation levels.
The server is this script's own child, and listens only on a socket in a temporary folder."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psycopg
from recording import History, Keyword, await_server

CLIENTS, TRANSACTIONS_EACH, KEYS, MOST_STEPS = 5, 60, 8, 4
LEVELS = ("serializable", "repeatable read", "read committed")
READ, WRITE, APPEND = Keyword("r"), Keyword("w"), Keyword("append")
USER = "recorder"


def connect(folder):
    return psycopg.connect(host=str(folder), port=5432, user=USER, dbname="postgres", autocommit=True)


def accepts_connections(folder):
    with contextlib.suppress(psycopg.OperationalError), connect(folder):
        return True
    return False


@contextlib.contextmanager
def server():
    """Yields the folder that holds its socket."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if user:
            shutil.chown(folder, user)
        how = {"user": user, "cwd": folder}
        initdb = [programs / "initdb", "--no-sync", "--auth=trust", f"--username={USER}", "data"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **how)
        command = [programs / "postgres", "-D", "data", "-k", folder, "-h", "", "--deadlock_timeout=10ms"]
        log = folder / "log"
        with log.open("w") as errors, subprocess.Popen(command, stderr=errors, **how) as process:
            try:
                await_server(process, log, lambda: accepts_connections(folder))
                yield folder
            finally:
                process.send_signal(signal.SIGINT)


@dataclass(frozen=True)
class Workload:
    prefix: str  # of its files' names
    change: Keyword
    column: str  # the type of a row's value
    update: str  # the row's new value


WORKLOADS = (
    Workload("postgres", WRITE, "int", "%s"),
    Workload("postgres-list-append", APPEND, "int[]", "array_append(value, %s::int)"),
)


def execute(connection, workload, f, key, value):
    if f == READ:
        (value,) = connection.execute("SELECT value FROM cells WHERE key = %s", [key]).fetchone()
    else:
        connection.execute(f"UPDATE cells SET value = {workload.update} WHERE key = %s", [value, key])
    return [f, key, value]


def client(history, process, folder, workload, level):
    fresh_values = itertools.count(process, CLIENTS)
    with connect(folder) as connection:
        for _ in range(TRANSACTIONS_EACH):
            steps = [
                [f, random.randrange(KEYS), None if f == READ else next(fresh_values)]
                for f in random.choices([READ, workload.change], [2, 1], k=random.randint(1, MOST_STEPS))
            ]
            history.record(process, "invoke", "txn", steps)
            try:
                connection.execute(f"BEGIN ISOLATION LEVEL {level}")
                results = [execute(connection, workload, *step) for step in steps]
                connection.execute("COMMIT")
            except (psycopg.errors.SerializationFailure, psycopg.errors.DeadlockDetected):
                connection.rollback()
                history.record(process, "fail", "txn", steps)
            else:
                history.record(process, "ok", "txn", results)


def record(folder, workload, level):
    with connect(folder) as connection:
        connection.execute("DROP TABLE IF EXISTS cells")
        connection.execute(f"CREATE TABLE cells (key int PRIMARY KEY, value {workload.column})")
        connection.execute(f"INSERT INTO cells SELECT generate_series(0, {KEYS - 1})")
    history = History()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda process: client(history, process, folder, workload, level), range(CLIENTS)))
    return history


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for variable in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[variable]  # PGHOSTADDR, for one, would send us to somebody's real database
    with server() as folder:
        for workload, level in itertools.product(WORKLOADS, LEVELS):
            name = f"{workload.prefix}-{level.replace(' ', '-')}.edn"
            record(folder, workload, level).save(Path(sys.argv[1], name))
