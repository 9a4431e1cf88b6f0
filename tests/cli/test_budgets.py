"""Running out of time, memory or slots makes one object unknown, and affects no other."""

import json
import os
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
    amounts = list(enumerate(2 * (3 ** (i % 37) + i) for i in range(60)))
    return write(
        "hard.edn",
        *(event(process, "invoke", "add", amount) for process, amount in amounts),
        event(99, "invoke", "read", "nil"),
        event(99, "ok", "read", 1),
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


if __name__ == "__main__":
    unittest.main()
