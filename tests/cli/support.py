"""What the tests of the program share. CTest says where it was built."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["LINSWEEP_BUILD"])
LINSWEEP = BUILD / "linsweep"
CASES = ROOT / "datasets" / "cases"
VALID = CASES / "late-crashed-write.edn"
INVALID = CASES / "two-keys.edn"
MALFORMED = CASES / "error-no-invocation.edn"

PATIENCE = 240  # seconds after which something is taken to hang
ON_HOST = ("check", "--device", "host")


def without_hints(text):
    """A hint is given only if it is confirmed in time."""
    return re.sub(r" +hint: .*\n", "", text)


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def operations(history, *triples):
    """EDN for operations that follow one another. Each is its :f, input and output, or None if it crashed."""
    return "".join(
        f"{{:history {history}, :process {process}, :type :{kind}, :f :{f}, :value {value}}}\n"
        for process, (f, argument, result) in enumerate(triples)
        for kind, value in (("invoke", argument), ("ok", result) if result else ("info", argument))
    )


def outcomes(text):
    """Results without the event at which each object fails, which depends on how it was decided."""
    results = parse_lines(text)
    return [
        result | {"invalid": [finding["key"] for finding in result.get("invalid", [])]} for result in results
    ]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("still waiting")
        time.sleep(0.005)
    return outcome


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    maxDiff = 2000

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def execute(self, *command, status=0, **how):
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **how}
        run = subprocess.run([str(word) for word in command], timeout=PATIENCE, **how)
        if status is not None:
            self.assertEqual(run.returncode, status, f"{command[:12]}\n{run.stderr}")
        return run

    def linsweep(self, *arguments, **how):
        return self.execute(LINSWEEP, *arguments, **how)

    def check(self, *arguments, **how):
        return self.linsweep(*ON_HOST, *arguments, **how)

    def refused(self, message, *arguments, **how):
        run = self.linsweep(*arguments, status=3, **how)
        self.assertIn(message, run.stderr)
        self.assertFalse(run.stdout)

    def start(self, *arguments, **how):
        return self.start_program(*ON_HOST, *arguments, **how)

    def start_program(self, *arguments, **how):
        """A run in progress. Nothing reads its output yet, so a large one stalls part of the way."""
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **how}
        child = self.enterContext(subprocess.Popen([LINSWEEP, *arguments], process_group=0, **how))
        self.addCleanup(child.kill)
        return child

    def generate(self, name, *shape):
        Path(name).write_text(self.execute(BUILD / "bench_generate", *shape).stdout)
        return name

    def stream(self, count, bug_rate=0.5, name="stream.edn"):
        return self.generate(name, "-p", "stale", "histories", count, 20, 2, 0, bug_rate, 1)

    def hopeless(self):
        """Arguments for a valid history whose search does not end: it is wide, and pruning is off."""
        path = self.generate("hopeless.edn", "keys", 1, 2000, 100, 0, 0, 1)
        tune = "only-sweeps,no-dominance,no-eager,no-hiding,no-twins,no-narrow,no-loose,no-relaxed"
        return "--tune", tune, path
