"""Sequential consistency where one process's intervals touch or overlap."""

import itertools
import json
import random
import unittest
from pathlib import Path

from support import ProgramTest, parse_lines

SEQUENTIAL = ("--condition", "sequential")


def interval(process, f, value, call, end, **more):
    return {"process": process, "f": f, "value": value, "call": call, "return": end, **more}


def coarse_run(operations, processes, keys, tick):
    """Clients that call again at once, on atomic registers. An operation takes 100 on average."""
    draw = random.Random(1)
    timed = []
    for process in range(processes):
        now = 0
        for _ in range(operations // processes):
            call, now = now, now + draw.expovariate(1 / 100)
            timed.append((draw.uniform(call, now), process, int(call // tick), int(now // tick)))
    held, records = {}, []
    for _, process, call, end in sorted(timed):
        key = draw.randrange(keys)
        writes = key not in held or draw.random() < 0.5
        held[key] = draw.randrange(5) if writes else held[key]
        records.append(interval(process, "write" if writes else "read", held[key], call, end, key=key))
    return records


class Ties(ProgramTest):
    def result(self, records, *options):
        Path("h.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return parse_lines(self.check("--json", *options, "h.jsonl", status=None).stdout)[0]

    def expect(self, verdict, records):
        for options in (), ("--verify",), ("--verify", "--tune", "no-shortcuts"):
            self.assertEqual(
                self.result(records, *SEQUENTIAL, *options)["verdict"], verdict, (options, records)
            )

    def test_a_process_keeps_its_order_in_any_file_order(self):
        for first, second in (
            ((0, 10), (10, 20)),
            ((10, 10), (10, 20)),
            ((0, 10), (10, 10)),
            ((0, 15), (10, 12)),
        ):
            writes = [interval(1, "write", 1, *first), interval(1, "write", 2, *second)]
            for records in itertools.permutations([*writes, interval(1, "read", 1, 30, 40)]):
                self.assertEqual(self.result(records)["verdict"], "valid")
                self.expect("invalid", records)
            self.expect("valid", [*writes, interval(1, "read", 2, 30, 40)])

    def test_the_file_orders_equal_intervals(self):
        one, two = interval(1, "write", 1, 5, 5), interval(1, "write", 2, 5, 5)
        self.expect("invalid", [one, two, interval(1, "read", 1, 5, 5)])
        self.expect("valid", [two, one, interval(1, "read", 1, 5, 5)])

    def test_ties_bind_keys_together(self):
        writes = [interval(process, "write", 1, 0, 10, key=process) for process in (0, 1)]
        reads = [interval(process, "read", 0, 10, 20, key=1 - process) for process in (0, 1)]
        self.assertEqual(self.result(writes + reads, "--initial", "0")["verdict"], "valid")
        self.assertEqual(self.result(writes + reads, "--initial", "0", *SEQUENTIAL)["verdict"], "invalid")

    def test_a_crashed_operation_follows_its_process_but_need_not_precede_it(self):
        self.expect("invalid", [interval(1, "read", 1, 0, 10), interval(1, "write", 1, 10, None)])
        self.expect("invalid", [interval(1, "write", 1, 10, None), interval(1, "read", 1, 10, 10)])
        self.expect("valid", [interval(1, "read", 1, 10, 20), interval(1, "write", 1, 10, None)])
        late = [interval(1, "write", 2, 10, 20), interval(1, "read", 1, 20, 30)]
        self.expect("valid", [interval(1, "write", 1, 0, 10, type="info"), *late])

    def test_a_read_of_nil_after_a_touching_write_is_warned_of(self):
        records = [interval(1, "write", 1, 0, 10), interval(1, "read", None, 10, 20)]
        self.assertNotIn("warnings", self.result(records))
        self.assertIn("read of nil", self.result(records, *SEQUENTIAL)["warnings"][0])

    def test_an_error_names_its_own_line(self):
        records = [interval(1, "write", 1, call, call + 1) for call in range(5)]
        records[3] |= {"f": "cas", "value": 7}
        self.assertEqual(self.result(records, *SEQUENTIAL)["error"]["line"], 4)

    def test_long_runs_on_a_coarse_clock(self):
        """Cutting operations short does not settle these, and they are far too long for the whole search."""
        for processes, keys, tick in (10, 1, 50), (5, 1, 500), (10, 10, 50), (10, 100, 100):
            records = coarse_run(6000, processes, keys, tick)
            self.assertEqual(
                self.result(records, *SEQUENTIAL, "--verify", "--timeout", "600")["verdict"], "valid"
            )

    def test_one_swap_at_the_end_of_a_long_run(self):
        records = coarse_run(6000, 5, 1, 50)
        end = max(record["return"] for record in records) + 1
        swapped = [("write", 7, 0, 1), ("write", 8, 1, 2), ("read", 7, 3, 4)]
        records += [interval(0, f, value, end + call, end + to, key=0) for f, value, call, to in swapped]
        self.assertEqual(self.result(records)["verdict"], "valid")
        self.assertEqual(self.result(records, *SEQUENTIAL)["verdict"], "invalid")


if __name__ == "__main__":
    unittest.main()
