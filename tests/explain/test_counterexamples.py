"""Long histories come down to the few operations that matter, and to the right ones."""

import csv
import json
import shlex
import statistics
import unittest
from pathlib import Path

from histories import STALE_READ, ExplainTest, does, gets, record
from support import ROOT

LENGTH = 2000


def repeated(operations):
    return "".join(operations(i) for i in range(LENGTH))


class Counterexamples(ExplainTest):
    def assert_shrinks_to(self, history, options, *expected):
        invocations = self.minimal(history, *options.split())
        self.assertEqual(
            [line[line.index(":f :") + 4 : line.rindex("}")] for line in invocations], list(expected)
        )

    def test_a_stale_read_keeps_the_write_that_it_saw_and_the_one_that_hid_it(self):
        history = repeated(lambda i: does(i % 5, "write", i) + gets(7, "read", i)) + gets(8, "read", 3)
        history += does(0, "write", 3)
        self.assert_shrinks_to(
            history, "", "write, :value 3", f"write, :value {LENGTH - 1}", "read, :value nil"
        )

    def test_a_write_that_a_read_relies_on_is_never_dropped(self):
        history = record(0, "invoke", "write", 1) + record(1, "invoke", "write", 2)
        history += gets(2, "read", 1) + gets(2, "read", 2) + gets(2, "read", 1)
        self.assertEqual(len(self.minimal(history)), 5)

    def test_every_crashed_write_that_was_needed_stays(self):
        history = does(5, "write", 1, "info") + does(6, "write", 1, "info")
        history += (does(0, "write", 2) + gets(1, "read", 1)) * 3
        self.assertEqual(len(self.minimal(history)), 7)

    def test_an_item_taken_twice_keeps_its_enqueue(self):
        history = repeated(lambda i: does(0, "enqueue", i) + gets(1, "dequeue", i)) + gets(2, "dequeue", 5)
        self.assert_shrinks_to(history, "-m fifo-queue", "enqueue, :value 5", *["dequeue, :value nil"] * 2)

    def test_a_queue_of_repeated_values(self):
        history = repeated(lambda i: does(0, "enqueue", i % 2) + gets(1, "dequeue", i % 2))
        history += does(0, "enqueue", 0) + does(0, "enqueue", 1) + gets(1, "dequeue", 1)
        self.assert_shrinks_to(
            history, "-m fifo-queue", "enqueue, :value 0", "enqueue, :value 1", "dequeue, :value nil"
        )

    def test_a_lock_that_is_taken_twice(self):
        history = repeated(lambda i: does(i % 3, "acquire") + does(i % 3, "release"))
        history += does(0, "acquire") + does(1, "acquire")
        self.assert_shrinks_to(history, "-m mutex", *["acquire, :value nil"] * 2)

    def test_a_chain_of_cas_is_abridged(self):
        history = does(0, "write", 0) + repeated(lambda i: does(i % 3, "cas", f"[{i} {i + 1}]"))
        history += gets(4, "read", LENGTH - 1)
        invocations = self.minimal(history)
        self.assertEqual(len(invocations), 3)
        self.assertIn("stands for everything before it", invocations[0])

    def test_additions_are_summed(self):
        history = repeated(lambda i: does(i % 3, "add", 2)) + gets(4, "read", 7)
        self.assert_shrinks_to(history, "-m counter", f"add, :value {2 * LENGTH}", "read, :value nil")

    def test_a_whole_read_is_narrowed_to_the_lost_element(self):
        survivors = " ".join(str(i) for i in range(LENGTH) if i != 77)
        history = repeated(lambda i: does(i % 3, "add", i)) + gets(4, "read", f"#{{{survivors}}}")
        self.assert_shrinks_to(history, "-m set", "add, :value 77", "read, :value nil")

    def test_a_string_starts_from_what_was_last_read(self):
        pieces = [f"{i};" for i in range(100)]
        history = "".join(does(0, "append", f'"{piece}"') for piece in pieces)
        whole = '"' + "".join(pieces) + '"'
        history += gets(1, "get", whole) + does(0, "append", '"lost"') + gets(1, "get", whole)
        self.assert_shrinks_to(
            history, "-m kv", f"put, :value {whole}", 'append, :value "lost"', "get, :value nil"
        )

    def test_a_weakened_write_keeps_the_value_that_its_completion_gave(self):
        history = (
            record(0, "invoke", "write", 9) + gets(1, "read", 1) + does(2, "write", 2) + gets(1, "read", 1)
        )
        history += record(0, "ok", "write", 1)
        self.assertIn(":f :write, :value 1}", self.minimal(history)[0])

    def test_busy_periods_survive(self):
        history = (
            does(0, "write", 0) + record(3, "invoke", "read") + does(0, "write", 1) + does(1, "write", 2)
        )
        history += record(3, "ok", "read", 2) + gets(2, "read", 1) + gets(2, "read", 2)
        self.assertIn(":f :busy", "".join(self.minimal(history, "--condition", "quiescent")))

    def test_keys_stay_keys_when_nothing_is_left_to_show_them(self):
        history = (
            gets(0, "read", "[1 #{}]", "[1 nil]")
            + does(0, "add", "[1 5]")
            + does(1, "contains", "[1 [5 false]]")
        )
        self.assertIn(":key 1", self.minimal(history, "-m", "set")[0])

    def test_touching_intervals_of_one_process(self):
        spans = [("write", 1, 0, 1), ("write", 2, 1, 2), ("read", 1, 3, 4), ("read", 2, 5, 6)]
        lines = [{"process": 0, "f": f, "value": v, "call": a, "return": b} for f, v, a, b in spans]
        Path("h.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        for condition in ("linearizable", "sequential"):
            self.explain_file("h.jsonl", "--condition", condition, "--minimal", "minimal.edn")
            self.check("--condition", condition, "minimal.edn", status=1)

    def test_what_follows_the_failure_is_left_out(self):
        result = self.explain_json(STALE_READ + gets(2, "read", 9))["counterexample"]
        self.assertEqual((result["event"], result["operations"]), (5, [0, 2, 4]))
        self.assertTrue(result["first"] and result["minimal"])

    def test_a_users_model(self):
        options = ("--device", "cpu", "-m", ROOT / "examples" / "versioned_register.cl")
        history = (ROOT / "examples" / "versioned_register.edn").read_text() + gets(0, "get", '[1 "green"]')
        Path("h.edn").write_text(history)
        text = self.linsweep("explain", *options, "--minimal", "minimal.edn", "h.edn", status=1).stdout
        self.assertIn('get by process 0, lines 14-15, returned [1 "green"]', text)
        self.assertIn('the state while it is open is {:version 2, :value "blue"}', text)
        self.linsweep("check", *options, "minimal.edn", status=1)
        self.assertLess(Path("minimal.edn").read_text().count(":invoke"), history.count(":invoke"))

    def test_every_invalid_dataset(self):
        sizes = []
        with (ROOT / "datasets" / "manifest.tsv").open(newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row in (row for row in rows if row["verdict"] == "invalid"):
            with self.subTest(row["path"], flags=row["flags"]):
                flags = shlex.split(row["flags"])
                self.explain_file(ROOT / "datasets" / row["path"], *flags, "--minimal", "minimal.edn")
                self.check(*flags, "minimal.edn", status=1)
                sizes.append(Path("minimal.edn").read_text().count(":type :invoke"))
        self.assertLessEqual(statistics.median(sizes), 10)


if __name__ == "__main__":
    unittest.main()
