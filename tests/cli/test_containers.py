"""Peeks, drains and initial items of the queues and the stack: verdicts, errors and explanations."""

import json
import unittest
from pathlib import Path

from support import ProgramTest

QUEUES = ("fifo-queue", "unordered-queue", "priority-queue")
CONDITIONS = ("linearizable", "quiescent", "sequential", "serializable")


def write(*operations):
    """Each is (f, value, call, return). One with no return crashed."""
    records = [
        {
            "process": i,
            "f": f,
            "input": value if f in ("enqueue", "push") else None,
            "value": value,
            "call": call,
        }
        | ({"return": end} if end else {})
        for i, (f, value, call, end) in enumerate(operations)
    ]
    Path("history.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "history.jsonl"


def in_turn(*operations):
    return [(f, value, 10 * i, 10 * i + 5) for i, (f, value) in enumerate(operations)]


class Containers(ProgramTest):
    def expect(self, status, model, operations, *options):
        with self.subTest(model=model, operations=operations[:8], options=options):
            return self.check(
                "--verify", "--model", model, *options, write(*operations), status=status
            ).stdout

    def test_a_peek_sees_what_would_come_out_and_leaves_it(self):
        for model, visible in zip((*QUEUES, "stack"), ([2], [1, 2, 3], [1], [3]), strict=True):
            add = "push" if model == "stack" else "enqueue"
            for item in (1, 2, 3, 4, None):
                operations = in_turn((add, 2), (add, 1), (add, 3), ("peek", item), ("peek", item))
                self.expect(int(item not in visible), model, operations)

    def test_a_drain_takes_everything_in_order(self):
        for model, right in zip(QUEUES, ([[2, 1]], [[1, 2], [2, 1]], [[1, 2]]), strict=True):
            for items in ([1, 2], [2, 1], [2], [1], [], None, [2, 1, 1]):
                self.expect(
                    int(items not in right), model, in_turn(("enqueue", 2), ("enqueue", 1), ("drain", items))
                )

    def test_a_drain_is_not_atomic(self):
        operations = [("drain", [1, 3], 0, 9), ("dequeue", 2, 1, 8)]
        for condition in CONDITIONS:
            self.expect(0, "fifo-queue", operations, "--initial", "[1 2 3]", "--condition", condition)

    def test_a_crashed_drain_takes_any_number_at_any_later_time(self):
        later = in_turn(*[("enqueue", i) for i in range(1, 6)], ("dequeue", 3), ("dequeue", 5))
        for model in QUEUES:
            self.expect(0, model, [("drain", None, 0, None), *later])
            self.expect(1, model, [("drain", None, 0, None), *later, ("peek", 3, 100, 101)])
        self.expect(1, "fifo-queue", [*later, ("drain", None, 100, None)])

    def test_a_drain_must_list_its_items(self):
        for model, value in (
            ("fifo-queue", "exhausted"),
            ("fifo-queue", [1, None]),
            ("priority-queue", ["a"]),
        ):
            run = self.check("--keys", "none", "--model", model, write(("drain", value, 0, 1)), status=None)
            self.assertRegex(run.stdout, "^error .* line 1: the value of :drain must be a vector of the")

    def test_initial_items_and_a_final_drain_need_no_search(self):
        adds = [("enqueue", i, i, i + 300) for i in range(3, 2000)]
        for model in QUEUES:
            for status, items in ((0, range(1, 2000)), (1, range(2, 2000))):
                drain = ("drain", list(items), 3000, 3001)
                self.expect(status, model, [*adds, drain], "--initial", "[1 2]")

    def explain(self, model, operations):
        return self.linsweep(
            "explain", "--device", "host", "--model", model, write(*operations), status=None
        ).stdout

    def test_a_lost_item_is_explained_without_the_rest_of_the_drain(self):
        drain = ("drain", [i for i in range(200) if i != 77])
        text = self.explain("fifo-queue", in_turn(*[("enqueue", i) for i in range(200)], drain))
        self.assertRegex(text, "77, from .*, was still there")
        self.assertNotIn("enqueue 76", text)

    def test_wrong_peeks_are_explained(self):
        for operations, reason in (
            ([("push", 1), ("peek", 2)], "nothing had put 2 in"),
            ([("push", 1), ("pop", 1), ("peek", 1)], "1, from .*, had been taken by"),
            ([("push", 1), ("push", 2), ("peek", 1)], "2, from .*, had to come out first"),
        ):
            self.assertRegex(self.explain("stack", in_turn(*operations)), reason)


if __name__ == "__main__":
    unittest.main()
