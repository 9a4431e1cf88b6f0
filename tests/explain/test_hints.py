"""Each hint appears when it holds, and only then."""

import re
import shlex
import unittest
from pathlib import Path

from histories import STALE_READ, ExplainTest, does, gets, record

PAIRS = does(0, "write", "[:x 1]") + does(0, "write", "[:y 2]") + gets(1, "read", "[:x 1]", "[:x nil]")
REORDERED = does(0, "enqueue", 1) + does(0, "enqueue", 2) + gets(0, "dequeue", 2)
CROSSED = record(0, "invoke", "wr", 1) + gets(1, "wr", 2, 2) + record(0, "ok", "wr", 2)
LOST = does(0, "write", 1) + gets(0, "read", "nil")

# A history, its options and verdict, and part of the hint.
HINTS = [
    (gets(0, "read", 0) + does(0, "write", 1), "", "invalid", "it passes with --initial 0"),
    (gets(0, "read", '"a"'), "", "invalid", "it passes with --initial '\"a\"'"),
    (
        gets(0, "read", "[1 7]", "[1 nil]") + gets(0, "read", "[2 8]", "[2 nil]"),
        "",
        "invalid",
        "key 1 passes with",
    ),
    (does(0, "release"), "-m mutex", "invalid", "it passes with --initial true"),
    (does(0, "txn", "[[:r :x 5]]"), "-m multi-register", "invalid", "it passes with --initial '{:x 5}'"),
    (
        does(0, "write", 1) + does(0, "write", 2, "fail") + gets(1, "read", 2),
        "",
        "invalid",
        "it passes if write 2 (process 0, lines 3-4) had been :info",
    ),
    (
        does(0, "write", 4) + gets(0, "read", '"4"'),
        "",
        "invalid",
        'only in type count as equal, such as "4" and 4',
    ),
    (does(0, "write", 4) + gets(0, "read", "4.0"), "", "invalid", "such as 4.0 and 4"),
    (REORDERED, "-m fifo-queue", "invalid", "it passes with --model unordered-queue"),
    (REORDERED, "", "error", "it can be read with --model fifo-queue, and is then invalid"),
    (PAIRS, "--keys none", "invalid", "it passes with --keys tuple"),
    (LOST, "", "valid", "only because a read of nil matches anything"),
    (LOST, "--nil-reads exact", "invalid", "it passes with --nil-reads any"),
    (
        does(0, "write", 1) + does(0, "cas", "[1 2]", "fail"),
        "--failed-cas observe",
        "invalid",
        "--failed-cas ignore",
    ),
    (STALE_READ, "", "invalid", "it is sequentially consistent"),
    (CROSSED, "-m wr --condition linearizable", "invalid", "it passes with --condition substep"),
]

# A model, a history that only a starting state explains, and that state as a word of the shell.
STARTS = [
    (
        "register",
        record(0, "invoke", "read") + gets(1, "read", 7) + does(1, "write", 1) + record(0, "ok", "read", 1),
        "7",
    ),
    ("cas-register", does(0, "cas", "[-3 1]"), "'-3'"),
    ("register", gets(0, "read", '"it\'s $HOME"'), """'"it'\\''s $HOME"'"""),
    ("register", gets(0, "read", "a*b"), "'a*b'"),
    ("register", gets(0, "read", f'"{"x" * 900}"'), f"""'"{"x" * 900}"'"""),
    ("counter", does(0, "add", 2) + gets(0, "read", 12) + does(0, "add", 1) + gets(0, "read", 13), "10"),
    ("kv", gets(0, "get", "nil") + does(0, "put", '"on"'), "nil"),
    ("kv", does(0, "append", '"b"') + does(0, "append", '"c"') + gets(0, "get", '"abc"'), """'"a"'"""),
    ("set", does(0, "add", 1) + gets(0, "read", "#{1 2}") + does(0, "remove", 2), "'#{2}'"),
    (
        "set",
        does(0, "contains", "[1 true]") + does(0, "contains", "[2 false]") + does(0, "contains", "[3 true]"),
        "'#{1 3}'",
    ),
    (
        "fifo-queue",
        does(0, "enqueue", 1) + "".join(gets(0, "dequeue", item) for item in (1, 2, 1)),
        "'[1 2]'",
    ),
    ("unordered-queue", gets(0, "dequeue", 4) + does(0, "enqueue", 4), "'[4]'"),
    ("priority-queue", does(0, "enqueue", 5) + gets(0, "dequeue", 3), "'[3]'"),
    ("stack", gets(0, "pop", 2) + gets(0, "pop", 1), "'[1 2]'"),
    (
        "multi-register",
        does(0, "txn", "[[:r :x 5] [:w :y 1]]") + does(0, "txn", "[[:r :y 1] [:r :z 6]]"),
        "'{:x 5, :z 6}'",
    ),
    ("list-append", does(0, "txn", "[[:append :x 3]]") + does(0, "txn", "[[:r :x [1 2 3]]]"), "'{:x [1 2]}'"),
    ("snapshot-isolation", does(0, "txn", "[[:r :x 5]]"), "'{:x 5}'"),
]


def on_key(key, history):
    return re.sub(r"}$", f", :key {key}}}", history, flags=re.MULTILINE)


class Hints(ExplainTest):
    def test_those_that_hold_are_given(self):
        for history, options, verdict, hint in HINTS:
            with self.subTest(hint):
                self.assertIn(
                    hint, "\n".join(self.explain_json(history, *options.split(), verdict=verdict)["hints"])
                )
                self.assertIn(hint, self.explain(history, *options.split(), verdict=verdict))
                if verdict == "invalid":
                    self.assertIn(hint, self.check(*options.split(), "h.edn", status=1).stdout)

    def test_a_starting_state_is_found_and_can_be_pasted(self):
        for model, history, word in STARTS:
            for keyed in (history, on_key(1, history) + on_key(2, history)):
                with self.subTest(model, history=keyed):
                    hint = f"hint: it passes with --initial {word}\n"
                    self.assertIn(hint, self.explain(keyed, "-m", model))
                    self.assertEqual(self.check("-m", model, "h.edn", status=1).stdout.count(hint), 1)
                    self.check("-m", model, "--initial", *shlex.split(word), "h.edn")

    def test_a_wrong_starting_state_is_named(self):
        self.assertIn(
            "it passes without --initial",
            self.explain(does(0, "acquire"), "-m", "mutex", "--initial", "true"),
        )

    def test_only_failures_with_a_sentence_get_them(self):
        Path("h.edn").write_text(gets(0, "read", 41))
        run = self.check("--junit", "report.xml", *["h.edn"] * 8, status=1)
        for output in (run.stdout, Path("report.xml").read_text()):
            self.assertEqual(output.count("hint: it passes with --initial 41"), 5)

    def test_those_that_do_not_hold_are_not(self):
        goes_back = does(0, "write", 1) + does(0, "write", 2) + gets(0, "read", 1)
        lookalikes = does(0, "write", 4) + gets(0, "read", '"4"')
        failed = does(0, "write", 5, "fail") + gets(0, "read", 5)
        for start in ("", gets(0, "read", 0), lookalikes, failed):
            self.assertEqual(self.explain_json(start + goes_back)["hints"], [])
        self.assertEqual(
            self.explain_json(gets(0, "read", "nil") + does(0, "write", 1), verdict="valid")["hints"], []
        )


if __name__ == "__main__":
    unittest.main()
