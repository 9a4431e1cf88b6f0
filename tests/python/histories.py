"""What the tests of the Python package share."""

import contextlib
import json
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import linsweep

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 240  # seconds after which something is taken to hang


class PackageTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def execute(self, *command, status=0, **how):
        run = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE, **how)
        if status is not None:
            self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def by_command(self, histories, *flags):
        """The command's results for the same records, as JSON Lines."""
        paths = [Path(f"{index}.jsonl") for index in range(len(histories))]
        for path, history in zip(paths, histories, strict=True):
            path.write_text("".join(json.dumps(record) + "\n" for record in history))
        run = self.execute("linsweep", "check", "--json", "--device", "host", *flags, *paths, status=None)
        return [json.loads(line) for line in run.stdout.splitlines()]


def verdicts(results):
    return [result.verdict for result in results]


def serial(*operations):
    """Intervals that do not overlap, from each one's f and value, or f, input and output."""
    return [
        {"f": f, "call": 2 * i, "return": 2 * i + 1}
        | dict(zip(["value"] if len(values) == 1 else ["input", "output"], values, strict=False))
        for i, (f, *values) in enumerate(operations)
    ]


FRESH = serial(("write", 1), ("read", 1))
STALE = serial(("write", 1), ("write", 2), ("read", 1))


def random_intervals(seed, count=8):
    """Of a cas-register with two keys. About half are valid."""
    pick = random.Random(seed)
    history = []
    for process in range(count):
        f = pick.choice(["read", "write", "write", "cas"])
        call = pick.randrange(20)
        history.append({
            "process": process, "f": f, "key": pick.randrange(2),
            "value": [pick.randrange(2), pick.randrange(3)] if f == "cas" else pick.randrange(2),
            "type": pick.choice(["ok"] * 6 + ["fail", "info"]),
            "call": call, "return": call + pick.randrange(12) if pick.random() < 0.9 else None,
        })  # fmt: skip
    return history


def as_events(intervals):
    timed = []
    for record in intervals:
        event = {field: record[field] for field in ("process", "f", "key", "value", "type")}
        timed.append((record["call"], 0, event | {"type": "invoke"}))
        if record["return"] is not None:
            timed.append((record["return"], 1, event))
        elif record["type"] == "fail":
            timed.append((record["call"], 1, event))
    return [event for *_, event in sorted(timed, key=lambda item: item[:2])]


def cas_register(state, op):
    if op.f == "read":
        return [state] if op.crashed or op.output in (None, state) else []
    if op.f == "cas":
        return [op.input[1]] if op.input[0] == state else []
    return [op.input]


CAS_REGISTER = linsweep.Model(step=cas_register, read_only=["read"])


def records_of(path):
    """A file of plain EDN as dicts, with strings for its keywords; or None if it has anything fancier."""
    tokens = re.findall(r'"(?:\\.|[^"\\])*"|;.*|[][{}]|[^\s,[\]{}"]+', path.read_text())
    stack = [[]]
    try:
        for token in tokens:
            if token in ("[", "{"):
                stack.append([])
            elif token in ("]", "}"):
                items = stack.pop()
                stack[-1].append(items if token == "]" else dict(zip(items[::2], items[1::2], strict=True)))
            elif token[0] != ";":
                stack[-1].append(token[1:] if token[0] == ":" else json.loads(re.sub("^nil$", "null", token)))
    except (ValueError, TypeError):
        return None
    return stack[0] if len(stack) == 1 and all(isinstance(item, dict) for item in stack[0]) else None
