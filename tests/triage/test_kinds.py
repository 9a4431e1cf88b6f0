"""Which kind a failure gets, the reasons that come with one, and the hint about :fail."""

import json
import re
import unittest
from collections import Counter

from scripts import TriageTest, renumber
from support import ROOT

TRANSACTIONS = [
    ("stale-read", "txn [[:w 1 1]]; txn [[:w 1 2]]; txn [[:r 1 1]]"),
    ("lost-write", "txn [[:w 1 1]]; txn [[:w 1 2]]; txn [[:r 1 1]]; txn [[:r 1 1]]"),
    ("aborted-read", "txn [[:w 1 1]] !; txn [[:r 1 1]]"),
    ("never-written", "txn [[:w 2 1]]; txn [[:r 1 1]]"),
    ("intermediate-read", "txn [[:w 1 1] [:w 1 2]]; +txn [[:r 1 1]]"),
    ("internal", "txn [[:w 1 1]]; txn [[:w 1 2] [:r 1 1]]"),
    ("non-repeatable-read", "txn [[:w 1 1]]; txn [[:w 1 2]]; +txn [[:r 1 1] [:r 1 2]]"),
    ("lost-update", "txn [[:w 1 1]]; txn [[:r 1 1] [:w 1 2]]; +txn [[:r 1 1] [:w 1 3]]"),
    ("fractured-read", "txn [[:w 1 1] [:w 2 1]]; txn [[:w 1 2] [:w 2 2]]; +txn [[:r 1 2] [:r 2 1]]"),
    ("circular-flow", "txn [[:w 1 1] [:r 2 1]]; +txn [[:w 2 1] [:r 1 1]]"),
    (
        "long-fork",
        "txn [[:w 1 1] [:w 2 1]]; txn [[:w 1 2]]; +txn [[:w 2 2]];"
        "+txn [[:r 1 2] [:r 2 1]]; +txn [[:r 1 1] [:r 2 2]]",
    ),
    (
        "read-skew",
        "txn [[:w 1 1] [:w 2 1]]; txn [[:w 1 2]]; +txn [[:r 1 2] [:w 2 2]]; +txn [[:r 2 2] [:r 1 1]]",
    ),
]
SKEW = "txn [[:w 1 1] [:w 2 1]]; txn [[:r 1 1] [:w 2 2] %s]; +txn [[:r 2 1] [:w 1 2] %s]"
QUEUES = [
    ("duplicate", "enqueue 1; dequeue -> 1; dequeue -> 1"),
    ("duplicate", "enqueue 1; dequeue -> 1; enqueue 1; dequeue -> 1; +dequeue -> 1"),
    ("reordered", "enqueue 1; enqueue 2; dequeue -> 2"),
    ("reordered", "enqueue 1; enqueue 2; drain -> [2 1]"),
    ("reordered", "enqueue 3; dequeue ?; dequeue -> nil; enqueue 1; enqueue 2; dequeue -> 2"),
    ("false-empty", "enqueue 1; dequeue -> nil"),
    ("false-empty", "enqueue 1; dequeue -> nil; dequeue -> nil; dequeue -> 1"),
    ("false-empty", "enqueue 1; dequeue -> nil; dequeue ?; dequeue -> nil"),
    ("lost-write", "enqueue 1; dequeue -> nil; dequeue -> nil"),
    ("lost-write", "enqueue 1; enqueue 2; drain -> [2]"),
    ("never-written", "enqueue 1; dequeue -> 2"),
    ("aborted-read", "enqueue 1 !; dequeue -> 1"),
    ("future-read", "dequeue -> 1; enqueue 1"),
    ("stale-read", "enqueue 1; dequeue -> 1; peek -> 1"),
]
# Each stays of its kind when all its numbers are moved by one amount.
CASES = {
    ("--model", "cas-register"): [
        ("stale-read", "write 1; write 2; read -> 1"),
        ("stale-read", "write 1; write 2; read -> 1; read -> 1; read -> 2"),
        ("stale-read", "write 1; write 2 ?; read -> 2; read -> 1"),
        ("stale-read", "write 1; write 2; read -> 1; write 1; read -> 1"),
        ("stale-read", "write 1; write 2; cas [1 3]"),
        ("lost-write", "write 1; write 2; read -> 1; read -> 1"),
        ("never-written", "write 1; read -> 2"),
        ("aborted-read", "write 1; write 2 !; read -> 2"),
        ("aborted-read", "write 1; cas [1 2] !; read -> 2; write 2"),
        ("future-read", "write 1; read -> 2; write 2"),
        ("lost-update", "write 1; cas [1 2]; +cas [1 3]"),
    ],
    ("--nil-reads", "exact", "--failed-cas", "observe"): [
        ("lost-write", "write 1; read -> nil"),
        ("spurious-failure", "write 1; cas [1 2] !"),
    ],
    ("--condition", "serializable"): [
        ("never-written", "write 1; read -> 2"),
        ("lost-update", "write 1; cas [1 2]; cas [1 3]"),
    ],
    ("--model", "mutex"): [
        ("two-holders", "acquire; +acquire"),
        ("extra-release", "acquire; release; release"),
    ],
    ("--model", "set"): [
        ("lost-write", "add 1; add 2; read -> #{1}"),
        ("stale-read", "add 1; add 2; read -> #{1}; read -> #{1 2}"),
        ("stale-read", "add 1; remove 1; read -> #{1}"),
        ("never-written", "add 1; read -> #{1 2}"),
    ],
    ("--model", "kv"): [
        ("duplicate", 'append "a1"; get -> "a1a1"'),
        ("reordered", 'append "a1"; append "b2"; get -> "b2a1"'),
        ("reordered", 'append "a1"; +append "b2"; get -> "a1b2"; get -> "b2a1"'),
        ("stale-read", 'append "a1"; append "b2"; get -> "a1"; get -> "a1b2"'),
        ("lost-write", 'append "a1"; append "b2"; append "c3"; get -> "a1c3"; get -> "a1c3"'),
        ("aborted-read", 'put "a1"; append "b2" !; get -> "a1b2"'),
        ("never-written", 'put "a1"; get -> "a1b2"'),
    ],
    ("--model", "fifo-queue"): [
        *QUEUES,
        ("lost-write", "enqueue 1; enqueue 2; enqueue 3; dequeue -> 2; dequeue -> 3"),
    ],
    ("--model", "priority-queue"): QUEUES,
    ("--model", "multi-register"): [*TRANSACTIONS, ("write-skew", SKEW % ("", ""))],
    ("--model", "snapshot-isolation"): [*TRANSACTIONS, ("write-conflict", SKEW % ("[:w 3 1]", "[:w 3 2]"))],
    ("--model", "list-append"): [
        ("write-skew", "txn [[:r 1 []] [:append 2 1]]; +txn [[:r 2 []] [:append 1 1]]"),
        ("lost-update", "txn [[:r 1 []] [:append 1 1]]; +txn [[:r 1 []] [:append 1 2]]"),
        ("circular-flow", "txn [[:append 1 1] [:r 2 [1]]]; +txn [[:append 2 1] [:r 1 [1]]]"),
        (
            "write-cycle",
            "txn [[:append 1 1] [:append 2 1]]; +txn [[:append 1 2] [:append 2 2]];"
            "txn [[:r 1 [1 2]] [:r 2 [2 1]]]",
        ),
    ],
}


class Kinds(TriageTest):
    def test_each_script_has_its_kind_whatever_its_values_and_processes(self):
        for options, cases in CASES.items():
            moved = [(kind, renumber(script, offset)) for offset in (0, 40, 10**6) for kind, script in cases]
            found = self.findings("--device", "host", *options, self.write(script for _, script in moved))
            for number, (kind, script) in enumerate(moved):
                with self.subTest(options=options, script=script):
                    self.assertEqual(found[str(number)]["kind"], kind)

    def test_the_manual_lists_every_kind(self):
        names = re.findall(r'ROW\(FAILURE_\w+, "(.*?)"', (ROOT / "host/models/kinds.h").read_text())
        self.assertIn("stale-read", names)
        manual = (ROOT / "docs/triage.md").read_text()
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])

    def test_planted_bugs_get_their_own_kinds(self):
        models = [json.loads(line)["name"] for line in self.linsweep("models", "--json").stdout.splitlines()]
        for seed, model in enumerate(models):
            # The concurrent queue and wr are slow to refute in a crowd.
            clients = 2 if model in ("concurrent-queue", "wr", "wrr") else 5
            shape = ("--histories", 60, "--operations", 30, "--clients", clients, "--crash-rate", 0.05)
            planted = self.plant(
                "h.lsw", "-m", model, *shape, "--bug-rate", 0.8, "--plant", "any", "--seed", seed
            )
            found = self.findings("--device", "host", "-m", model, "h.lsw")
            with self.subTest(model):
                self.assertGreater(len(planted), 30)
                self.assertEqual({name: finding["kind"] for name, finding in found.items()}, planted)

    def test_three_bugs_give_three_groups(self):
        for model, kinds in (
            ("cas-register", "stale-read,lost-write,aborted-read"),
            ("fifo-queue", "duplicate,reordered,false-empty"),
            ("snapshot-isolation", "lost-update,fractured-read,stale-read"),
            ("list-append", "lost-update,fractured-read,stale-read"),
        ):
            planted = self.plant(
                "h.lsw", "-m", model, "--histories", 300, "--bug-rate", 0.2, "--plant", kinds
            )
            self.assertEqual(len(set(planted.values())), 3)
            self.assertEqual(self.counts("-m", model, "h.lsw"), Counter(planted.values()), model)

    def test_a_failed_operation_may_have_any_value(self):
        odd = ("7", '"s"', "[]", "[[1]]", "[1 2 3]", "{:a 1}", "[[:w 1]]", "[[:append]]", "nil", "[:k #{}]")
        for model, functions, script in (
            ("cas-register", "write cas", "write 1; write 2; read -> 1"),
            ("kv", "put append cas", 'put "a"; put "b"; get -> "a"'),
            ("counter", "add", "add 100; read -> 0"),
            ("set", "add remove", "add 1; remove 1; read -> #{1}"),
            ("concurrent-queue", "enqueue-bulk dequeue-bulk", "enqueue 9; dequeue -> 9; dequeue -> 9"),
            ("multi-register", "txn", "txn [[:w 1 1]]; txn [[:w 1 2]]; txn [[:r 1 1]]"),
            ("list-append", "txn", "txn [[:append 1 1]]; txn [[:r 1 []]]"),
        ):
            noise = "".join(f"{f} {value} !; " for f in [*functions.split(), "unheard-of"] for value in odd)
            found = self.findings("--keys", "none", "-m", model, self.write([script, noise + script]))
            self.assertEqual(found["1"]["kind"], found["0"]["kind"], model)

    def test_every_recorded_failure_has_a_reason(self):
        rows = [line.split("\t") for line in (ROOT / "datasets/manifest.tsv").read_text().splitlines()]
        sentences = {}
        for path, options, *_ in (
            row for row in rows if row[0].startswith("recorded") and row[2] == "invalid"
        ):
            run = self.linsweep("explain", "--json", *options.split(), ROOT / "datasets" / path, status=1)
            sentences[path] = json.loads(run.stdout)["counterexample"]["sentence"]
            self.assertNotIn("order explains", sentences[path])
        self.assertIn(
            "read key 3 twice, and got 2 and then 4", sentences["recorded/postgres-read-committed.edn"]
        )
        self.assertIn("too few: it asked for 3", sentences["recorded/moodycamel-bulk-stops-short.edn"])

    def test_reasons(self):
        for model, script, reason in (
            ("multi-register", SKEW % ("", ""), r"it missed 2 = 2, from txn .*, which missed its 1 = 2$"),
            (
                "multi-register",
                dict(TRANSACTIONS)["lost-update"],
                "read 1 = 1 and then wrote that key, and so",
            ),
            ("multi-register", dict(TRANSACTIONS)["fractured-read"], "saw 1 = 2, .* transaction's 2 = 2$"),
            ("multi-register", dict(TRANSACTIONS)["internal"], "it had itself written 1 = 2"),
            ("multi-register", "txn [[:w 1 1]] !; txn [[:r 1 1]]", "1 = 1 is from txn .*, which failed$"),
            ("set", "read -> #{1}; add 1", "1 is from add 1 .*, which was called only later$"),
            ("mutex", "acquire; +acquire", "two holders"),
            ("mutex", "acquire; release; +release", "the lock was free"),
            ("concurrent-queue", "enqueue-bulk [1 2]; dequeue-bulk 1 -> [2]", "1, from .* come out first$"),
            ("concurrent-queue", "enqueue 1; size -> 2", "held at most 1$"),
            ("concurrent-queue", "enqueue 1; enqueue 2; size -> 1", "held at least 2$"),
        ):
            self.assertRegex(self.findings("-m", model, self.write([script]))["0"]["sentence"], reason)


class FailHint(TriageTest):
    def is_hinted(self, path):
        hints = json.loads(self.linsweep("explain", "--device", "host", "--json", path, status=1).stdout)[
            "hints"
        ]
        return any(":fail" in hint for hint in hints)

    def test_it_is_rare_where_the_cause_is_another(self):
        self.linsweep("generate", "--histories", 200, "--bug-rate", 1, "-o", "h.lsw")
        names = list(self.findings("h.lsw"))[:40]
        self.assertEqual(len(names), 40)
        self.assertLessEqual(sum(self.is_hinted(f"h.lsw#{name}") for name in names), 4)

    def test_it_goes_by_how_often_such_operations_fail(self):
        def history(cas):
            rounds = "".join(f"write {i % 3}; read -> {i % 3}; {cas(i % 3)}; " for i in range(30))
            return self.write([rounds + "write 0; cas [0 1] !; read -> 1"])

        self.assertTrue(self.is_hinted(history(lambda value: f"cas [{value} {value}]")))
        self.assertEqual(self.findings("h.edn")["0"]["kind"], "aborted-read")
        self.assertFalse(self.is_hinted(history(lambda value: f"cas [{value + 1} {value}] !")))
        self.assertEqual(self.findings("h.edn")["0"]["kind"], "stale-read")

    def test_a_value_that_nothing_else_writes_is_no_chance(self):
        failures = "".join(f"write {i} !; " for i in range(2, 40))
        self.assertTrue(self.is_hinted(self.write([f"write 1; {failures}read -> 5"])))


if __name__ == "__main__":
    unittest.main()
