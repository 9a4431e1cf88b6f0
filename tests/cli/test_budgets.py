"""Running out of time, memory or slots makes one object unknown, and affects no other."""

import json
import os
import random
import unittest
from pathlib import Path

from support import ProgramTest, parse_lines


def event(process, kind, f, value):
    return f"{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}\n"


def write(name, *events):
    Path(name).write_text("".join(events))
    return name


def subset_sum():
    """Sixty even amounts in flight, and an odd reading: invalid, but only after every subset is tried."""
    rng = random.Random(1)
    amounts = list(enumerate(2 * rng.randrange(2**50) for _ in range(60)))
    return write(
        "hard.edn",
        *(event(process, "invoke", "add", amount) for process, amount in amounts),
        event(99, "invoke", "read", "nil"),
        event(99, "ok", "read", sum(amount for _, amount in amounts) // 2 | 1),
        *(event(process, "ok", "add", amount) for process, amount in amounts),
    )


def reading(name, value):
    return write(name, event(0, "invoke", "read", "nil"), event(0, "ok", "read", value))


def concurrent_adds(name, clients, *before):
    adds = (event(process, kind, "add", 1) for kind in ("invoke", "ok") for process in range(clients))
    return write(name, *before, *adds)


class Budgets(ProgramTest):
    def results(self, *arguments, status):
        return parse_lines(self.check("--json", "-m", "counter", *arguments, status=status).stdout)

    def test_each_budget_names_itself_and_spares_the_batch(self):
        paths = (reading("valid.edn", 0), subset_sum(), reading("invalid.edn", 1))
        for option, value, reason in (("--timeout", 0.3, "timeout"), ("--memory", "16M", "memory")):
            with self.subTest(reason):
                results = self.results(option, value, *paths, status=1)
                self.assertEqual([result["verdict"] for result in results], ["valid", "unknown", "invalid"])
                finding = {"key": None, "reason": reason, "event": 61, "line": 62, "open": 61, "crashed": 0}
                self.assertEqual(results[1]["unknown"], [finding])

    def test_the_memory_cap_holds(self):
        child = self.start("--json", "-m", "counter", "--memory", "48M", subset_sum())
        self.assertEqual(json.loads(child.stdout.read())["unknown"][0]["reason"], "memory")
        self.assertLess(os.wait4(child.pid, 0)[2].ru_maxrss, 1.1 * 48 * 1024)

    def test_results_before_a_hard_history_do_not_wait_for_it(self):
        child = self.start("--json", "-m", "counter", "--timeout", "0", reading("easy.edn", 0), subset_sum())
        self.assertEqual(json.loads(child.stdout.readline())["verdict"], "valid")
        self.assertIsNone(child.poll())

    def test_256_operations_may_be_open(self):
        wrong = (event(0, "invoke", "read", "nil"), event(0, "ok", "read", 1))
        paths = (
            concurrent_adds("at.edn", 256),
            concurrent_adds("past.edn", 257),
            concurrent_adds("wrong-first.edn", 257, *wrong),
        )
        results = self.results(*paths, status=1)
        self.assertEqual([result["verdict"] for result in results], ["valid", "unknown", "invalid"])
        self.assertEqual(results[1]["unknown"][0]["reason"], "limit")
        self.assertIn("256 operations", results[1]["unknown"][0]["limit"])


def in_turn(name, operations):
    """One process's operations, each (f, the invocation's value, the completion's)."""
    events = (event(0, "invoke", f, given) + event(0, "ok", f, result) for f, given, result in operations)
    with open(name, "w") as file:  # a piece at a time, since a child's peak memory starts as its parent's
        file.writelines(events)
    return name


def growing_appends(name, count, surplus=0):
    """Each of these strings is found at nearly every place in the one that is read."""
    pieces = [json.dumps("a" * length) for length in range(1, count + 1)]
    whole = json.dumps("a" * (count * (count + 1) // 2 + surplus))
    return in_turn(name, [*(("append", piece, piece) for piece in pieces), ("get", "nil", whole)])


class Encoding(ProgramTest):
    """An encoding is about as large as its history, and one that is too large or too slow is unknown."""

    def within(self, megabytes, model, path, *options):
        child = self.start("--json", "-m", model, "--memory", f"{megabytes}M", *options, path)
        result = json.loads(child.stdout.read())
        self.assertLess(os.wait4(child.pid, 0)[2].ru_maxrss, 1.1 * megabytes * 1024)
        return result["unknown"][0]["reason"] if "unknown" in result else result["verdict"]

    def test_appends_that_repeat_themselves(self):
        self.assertEqual(self.within(128, "kv", growing_appends("valid.edn", 700), "--verify"), "valid")
        self.assertEqual(self.within(128, "kv", growing_appends("invalid.edn", 700, 1)), "invalid")

    def test_long_strings(self):
        strings = (json.dumps(f"{i:04}" * 1024) for i in range(5000))
        operations = (step for s in strings for step in (("put", s, s), ("get", "nil", s)))
        self.assertEqual(self.within(128, "kv", in_turn("puts.edn", operations), "--verify"), "valid")

    def test_a_set_that_holds_few_of_many_elements(self):
        operations = (
            step
            for i in range(20000)
            for step in (("add", i, i), ("read", "nil", f"#{{{i}}}"), ("remove", i, i))
        )
        self.assertEqual(self.within(96, "set", in_turn("set.edn", operations)), "valid")

    def test_crashed_bulk_dequeues(self):
        crashed = (event(process, "invoke", "dequeue-bulk", 10**9) for process in range(1, 4000))
        steps = (
            event(0, kind, f, i)
            for i in range(4000)
            for f in ("enqueue", "dequeue")
            for kind in ("invoke", "ok")
        )
        self.assertEqual(self.within(96, "concurrent-queue", write("bulk.edn", *steps, *crashed)), "valid")

    def test_each_budget_names_itself(self):
        """The history holds the transaction once, but the problem once for each time that it runs."""
        steps = "[" + " ".join(f"[:w {key} 1]" for key in range(2000)) + "]"
        path = in_turn("wide.edn", [("txn", steps, steps)] * 800)
        self.assertEqual(self.within(32, "multi-register", path), "memory")
        result = self.check("--json", "-m", "multi-register", "--timeout", "0.000001", path, status=2)
        self.assertEqual(json.loads(result.stdout)["unknown"][0]["reason"], "timeout")
        self.assertIsNone(json.loads(result.stdout)["unknown"][0]["event"])
        self.assertEqual(self.within(256, "multi-register", path), "valid")


if __name__ == "__main__":
    unittest.main()
