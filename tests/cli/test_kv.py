"""kv's delete and cas: what a missing key holds, the forms that they come in, and their explanations."""

import json
import unittest
from pathlib import Path

from support import ProgramTest

NIL = ("--initial", "nil")
OBSERVE = ("--failed-cas", "observe")
DELETED = [("put", "a"), ("delete", None)]

# Operations that follow one another, the options, and the exit status.
CASES = [
    ([*DELETED, ("get", "")], (), 0),
    ([*DELETED, ("get", None)], (), 1),
    ([*DELETED, ("get", None)], NIL, 0),
    ([*DELETED, ("get", "")], NIL, 1),
    ([*DELETED, ("get", None)], ("--initial", '"x"'), 0),
    ([*DELETED, ("get", "x")], ("--initial", '"x"'), 1),
    ([*DELETED, ("append", "b"), ("get", "b")], ("--initial", '"x"'), 0),
    ([*DELETED, ("append", "b"), ("get", "ab")], NIL, 1),
    ([*DELETED, ("append", ""), ("get", None)], NIL, 1),
    ([*DELETED, ("cas", [None, "b"]), ("cas", ["b", None]), ("get", "")], (), 0),
    ([*DELETED, ("cas", [None, "b"]), ("cas", ["b", None]), ("get", None)], NIL, 0),
    ([("put", ""), ("cas", [None, "b"])], NIL, 1),
    ([("put", "a"), ("delete", None, "info"), ("get", "a"), ("get", None)], NIL, 0),
    ([("put", "a"), ("cas", ["b", "c"], "info"), ("get", "c")], (), 1),
    ([("put", "a"), ("cas", ["a", "c"], "fail")], (), 0),
    ([("put", "a"), ("cas", ["a", "c"], "fail")], OBSERVE, 1),
    ([("put", "a"), ("append", "z", "info"), ("cas", ["a", "c"], "fail")], OBSERVE, 0),
]


def with_field(f, value, kind="ok"):
    return {"f": f, "key": "k", "value": value, "type": kind}


def as_tuple(f, value, kind="ok"):
    return {"f": f, "input": ["k", None if f == "get" else value], "value": ["k", value], "type": kind}


def as_flat_tuple(f, value, kind="ok"):
    return {"f": f, "value": ["k", *value], "type": kind} if f == "cas" else as_tuple(f, value, kind)


def with_output(f, value, kind="ok"):
    output = {"get": value, "cas": kind == "ok"}.get(f, "")
    record = {"f": f, "key": "k", "input": None if f == "get" else value, "output": output}
    return record | {"type": kind} if kind == "info" else record


def write(operations, form=with_field):
    records = [
        form(*op) | {"process": i, "call": 2 * i, "return": 2 * i + 1} for i, op in enumerate(operations)
    ]
    Path("h.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "h.jsonl"


class Kv(ProgramTest):
    def test_verdicts_in_every_form(self):
        for operations, flags, status in CASES:
            for form in (with_field, as_tuple, as_flat_tuple, with_output):
                with self.subTest(operations=operations, flags=flags, form=form.__name__):
                    run = self.check("-m", "kv", "--verify", *flags, write(operations, form), status=status)
                    self.assertNotIn("warning", run.stdout + run.stderr)

    def test_a_later_failed_cas_can_need_a_string_that_nothing_reads(self):
        """Only "aba" will do, and that needs the append which returns last to take effect first."""
        records = [
            with_field("append", "ab") | {"call": 0, "return": 3},
            with_field("append", "a") | {"call": 1, "return": 2},
            with_field("cas", ["aab", "b"], "fail") | {"call": 4, "return": 5},
        ]
        text = "".join(json.dumps(record) + "\n" for record in records)
        self.check("-m", "kv", *OBSERVE, "--tune", "only-sweeps", "-", input=text)

    def test_its_operations_are_listed(self):
        listed = ":get, :put s, :append s, :delete, :cas [old new]"
        self.assertIn(listed, self.linsweep("models").stdout)
        self.assertIn(f'"all_operations":"{listed}"', self.linsweep("models", "--json").stdout)

    def test_auto_finds_it(self):
        result = json.loads(
            self.check("-m", "auto", "--json", write([*DELETED, ("cas", [None, "b"])])).stdout
        )
        self.assertEqual(result["model"], "kv")

    def test_a_cas_takes_strings(self):
        for value in ([1, 2], "a", ["a", "b", "c"]):
            run = self.check("-m", "kv", write([("put", "a"), ("cas", value)]), status=3)
            self.assertIn("line 2: the value of :cas must be [old new]", run.stdout)

    def test_explanations(self):
        for operations, words in (
            ([*DELETED, ("get", "a")], "the key had been deleted by delete (process 1"),
            ([*DELETED, ("get", None)], "it passes with --initial nil"),
            ([("put", "a"), ("append", "b"), ("cas", ["a", "c"])], 'that lacks "b", from append "b"'),
            ([("cas", [None, "a"]), ("cas", ["a", "c"]), ("get", "a")], 'had to begin with "c"'),
        ):
            run = self.linsweep("explain", "--device", "host", "-m", "kv", write(operations), status=1)
            self.assertIn(words, run.stdout)


if __name__ == "__main__":
    unittest.main()
