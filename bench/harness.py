"""Runs and times linsweep, the generator and Porcupine, and compares their verdicts."""

import json
import os
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Word = str | int | float | Path

REPEATS = 3
LONG_RUN_SECONDS = 5  # a run this long is timed once
MEMORY_SAMPLE_SECONDS = 0.005
VERDICT_STATUSES = (0, 1, 2)
PEER_GOGC = 400  # Go's default of 100 slows Porcupine's search, and more than this gains little
PEER_MODELS = (  # as in porcupine/models.go
    *("cas-register", "kv", "counter", "fifo-queue", "unordered-queue", "priority-queue", "stack"),
    *("multi-register", "snapshot-isolation", "list-append"),
)


class BenchError(Exception):
    pass


@dataclass
class Run:
    seconds: float
    peak_bytes: int  # resident and not backed by a file, so mapped input does not count
    status: int
    output: Path
    errors: str


@dataclass
class Ours:
    seconds: float
    peak_bytes: int
    stats: dict[str, Any]
    results: Path  # JSON Lines, until the next check

    def lines(self) -> Iterator[dict[str, Any]]:
        with self.results.open() as file:
            yield from map(json.loads, file)

    def keys(self, verdict: str) -> list[str | None]:
        return [finding["key"] for line in self.lines() for finding in line.get(verdict, [])]


@dataclass
class Peer:
    seconds: float  # of search alone
    peak_bytes: int
    undecided: int
    objects: list[dict[str, Any]] = field(repr=False)


def anonymous_bytes(pid: int) -> int:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0
    fields = (line.split() for line in status.splitlines())
    return 1024 * sum(int(words[1]) for words in fields if words[0] in ("RssAnon:", "RssShmem:"))


def run_once(command: Sequence[Word], output: Path) -> Run:
    samples = [0]
    ended = threading.Event()

    def sample(pid: int) -> None:
        while not ended.wait(MEMORY_SAMPLE_SECONDS):
            samples.append(anonymous_bytes(pid))

    with output.open("wb") as file:
        started = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], stdout=file, stderr=subprocess.PIPE) as child:
            sampler = threading.Thread(target=sample, args=(child.pid,), daemon=True)
            sampler.start()
            errors = child.communicate()[1]
        seconds = time.perf_counter() - started
    ended.set()
    sampler.join()
    return Run(seconds, max(samples), child.returncode, output, errors.decode(errors="replace"))


def require(run: Run, command: Sequence[Word], statuses: Sequence[int] = (0,)) -> Run:
    if run.status not in statuses:
        raise BenchError(f"{' '.join(map(str, command[:12]))} exited with {run.status}:\n{run.errors}")
    return run


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Programs that are started within this get only so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def check_agreement(ours: Ours, peer: Peer) -> None:
    """Every object that both decided must have the same verdict."""
    histories, found = set(), {}
    for line in ours.lines():
        histories.add(line["history"])
        for verdict in ("invalid", "unknown"):
            found.update({(line["history"], finding["key"]): verdict for finding in line.get(verdict, [])})
    theirs = {(item["history"], item["key"]): item["verdict"] for item in peer.objects}
    if histories != {history for history, _ in theirs} or not found.keys() <= theirs.keys():
        raise BenchError("linsweep and Porcupine found different histories or keys")
    for place, verdict in theirs.items():
        if {verdict, found.get(place, "valid")} == {"valid", "invalid"}:
            raise BenchError(f"Porcupine finds {place} {verdict}, and linsweep does not")


@dataclass
class Bench:
    build: Path
    work: Path
    scale: float
    gpu: str
    cliffs: Path
    only: Sequence[str] = ()
    follow_seconds: float = 0

    def scaled(self, size: int, least: int = 1) -> int:
        return max(least, round(size * self.scale))

    def wants(self, row: str) -> bool:
        return not self.only or any(word in row for word in self.only)

    def tool(self, *command: Word, output: str = "tool.out") -> Path:
        return require(run_once(command, self.work / output), command).output

    def linsweep(self, *arguments: Word) -> Path:
        return self.tool(self.build / "linsweep", *arguments)

    def generate(self, *arguments: Word) -> Path:
        """Each call replaces the last one's file, since one can take gigabytes."""
        path = self.tool(self.build / "bench_generate", *arguments, output="workload.edn")
        with path.open("rb") as file:
            os.fsync(file)  # or writing it back would compete with the measurement
        return path

    def pack(self, path: Path) -> Path:
        self.linsweep("pack", "-o", path.with_suffix(".lsw"), path)
        return path.with_suffix(".lsw")

    def time(self, *arguments: Word, subcommand: str = "check") -> Run:
        """The median run of linsweep, after one that fills the program cache and the page cache."""
        command = [self.build / "linsweep", subcommand, *arguments]

        def attempt() -> Run:
            return require(run_once(command, self.work / "results.out"), command, VERDICT_STATUSES)

        first = attempt()
        if first.seconds > REPEATS * LONG_RUN_SECONDS and '"startup_seconds"' in first.errors:
            startup = json.loads(first.errors.splitlines()[-1])["startup_seconds"]
            if startup < first.seconds / 100:
                return first
        runs = [attempt()]
        while len(runs) < REPEATS and runs[0].seconds < LONG_RUN_SECONDS:
            runs.append(attempt())
        return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]

    def check(self, *arguments: Word, device: str = "cpu") -> Ours:
        run = self.time("--json", "--stats", "--device", device, *arguments)
        return Ours(run.seconds, run.peak_bytes, json.loads(run.errors.splitlines()[-1]), run.output)

    def porcupine(
        self, *arguments: Word, cap: float = 0, repeats: int = REPEATS, name: str = "porcupine"
    ) -> Peer:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
        settings = [f"GOGC={PEER_GOGC}", f"GOMEMLIMIT={memory // 2}"]
        program = self.build / name
        command: list[Word] = ["env", *settings, program, "-list", "-timeout", cap, *arguments]
        times = []
        for _ in range(repeats):
            run = require(run_once(command, self.work / "porcupine.out"), command)
            report = json.loads(run.output.read_text())
            times.append(report["search_seconds"])
            if run.seconds > LONG_RUN_SECONDS:
                break
        return Peer(statistics.median(times), run.peak_bytes, report["unknown"], report["objects"])
