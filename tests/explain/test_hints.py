"""Each hint appears when it holds, and only then."""

import unittest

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


class Hints(ExplainTest):
    def test_those_that_hold_are_given(self):
        for history, options, verdict, hint in HINTS:
            with self.subTest(hint):
                self.assertIn(
                    hint, "\n".join(self.explain_json(history, *options.split(), verdict=verdict)["hints"])
                )
                self.assertIn(hint, self.explain(history, *options.split(), verdict=verdict))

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
