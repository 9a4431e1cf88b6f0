"""Explaining keeps to --memory and --timeout, and says so when it stops short."""

import json
import sys
import unittest
from pathlib import Path

from histories import STALE_READ, ExplainTest, does, gets
from support import LINSWEEP

MEGABYTES = 48
PROGRAM_MEGABYTES = 16  # what the process takes before it has read anything, and some slack


def churn(count):
    """Each read also says that every other element is absent, so what operations depend on is quadratic."""
    rounds = (does(0, "add", i) + gets(1, "read", f"#{{{i}}}") + does(0, "remove", i) for i in range(count))
    return "".join(rounds) + gets(1, "read", "#{3}")


def counting(count):
    return "".join(does(0, "add", 1) + gets(1, "read", i + 1) for i in range(count)) + gets(1, "read", 5)


def transaction(kind, value):
    return does(0, "txn", "[" + " ".join(f"[:{kind} {key} {value}]" for key in range(2000)) + "]")


def large_histories():
    pieces = [f"{i:04}" * (i // 4 + 1) for i in range(700)]
    yield (
        "kv",
        "".join(does(0, "append", f'"{piece}"') for piece in pieces)
        + gets(1, "get", f'"{"".join(pieces[1:])}"'),
    )
    yield "register", "".join(does(0, "write", f'"{digit * 10**6}"') for digit in "123") + gets(1, "read", 1)
    yield "set", churn(5000)
    yield "counter", counting(60000)
    yield "multi-register", "".join(transaction("w", value) for value in range(40)) + transaction("r", 38)


class Budgets(ExplainTest):
    def peak_megabytes(self, *arguments):
        """Measured by a small parent, since a child starts with its parent's size."""
        script = '"$0" "$@" >/dev/null; echo $?'
        measure = (
            "import os, sys; print(os.wait4(os.spawnvp(os.P_NOWAIT, 'sh', sys.argv[1:]), 0)[2].ru_maxrss)"
        )
        status, kilobytes = self.execute(
            sys.executable, "-c", measure, "sh", "-c", script, LINSWEEP, *arguments
        ).stdout.split()
        self.assertEqual(status, "1")
        return int(kilobytes) // 1024

    def test_memory(self):
        for model, history in large_histories():
            Path("h.edn").write_text(history)
            options = (
                "--device",
                "host",
                "-m",
                model,
                "--memory",
                f"{MEGABYTES}M",
                "--timeout",
                "2",
                "h.edn",
            )
            for command in (["check"], ["explain", "--html", "page.html", "--minimal", "minimal.edn"]):
                with self.subTest(model, command=command[0]):
                    self.assertLess(self.peak_megabytes(*command, *options), MEGABYTES + PROGRAM_MEGABYTES)

    def test_running_out_of_memory_is_reported(self):
        options = ("-m", "set", "--memory", "16M")
        self.assertIn("shrinking ran out of memory", self.explain(churn(2000), *options))
        self.assertIs(
            json.loads(self.explain_file("h.edn", "--json", *options))["counterexample"]["minimal"], False
        )
        self.assertIn("explaining ran out of memory", self.check(*options, "h.edn", status=1).stdout)

    def test_running_out_of_time_is_reported(self):
        """Shrinking tries to do without each of the appends."""
        pieces = [f"<{i}>" for i in range(20000)]
        history = "".join(does(0, "append", f'"{piece}"') for piece in pieces)
        explained = self.explain(
            history + gets(1, "get", f'"{"".join(pieces[:-2] + pieces[-1:])}"'), "-m", "kv", "--timeout", "2"
        )
        self.assertIn("shrinking ran out of time", explained)

    def test_no_operation_is_blamed_without_time_to_find_it(self):
        history = STALE_READ + does(0, "write", 3)
        options = ("--timeout", "0.000000001")
        explained = self.explain(history, *options)
        self.assertIn("has gone wrong by line 6; explaining ran out of time before it found", explained)
        self.assertNotIn("cannot be explained", explained)
        result = self.explain_json(history, *options)
        self.assertIn("ran out of time", result["hints"][0])
        counterexample = result["counterexample"]
        self.assertEqual([counterexample[name] for name in ("event", "first", "minimal")], [5, False, False])
        self.assertNotIn("write", counterexample["sentence"])


if __name__ == "__main__":
    unittest.main()
