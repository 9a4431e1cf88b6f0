"""Histories many times longer than what is kept of them. A small --memory makes that little."""

import json
import unittest
from pathlib import Path

from histories import events, operation
from shipped_histories import as_edn, simulate
from support import ProgramTest

SMALL = "--memory", "24M"


class Long(ProgramTest):
    def follow(self, path, *arguments, status):
        with open(path) as text:
            return self.linsweep("check", "--follow", *arguments, "-", stdin=text, status=status).stdout

    def test_every_model_passes_and_finds_a_planted_bug_where_check_does(self):
        for model in (
            json.loads(line)["name"] for line in self.linsweep("models", "--json").stdout.splitlines()
        ):
            with self.subTest(model):
                shape = (
                    "-m",
                    model,
                    "--histories",
                    1,
                    "--operations",
                    30_000,
                    "--crash-rate",
                    0.001,
                    "-o",
                    "h.edn",
                )
                options = "--json", "--device", "host", "-m", model
                self.linsweep("generate", *shape)
                self.assertEqual(
                    json.loads(self.follow("h.edn", *options, *SMALL, status=0))["operations"], 30_000
                )
                self.linsweep("generate", *shape, "--bug-rate", 1, "--plant", "any")
                (expected,) = json.loads(self.linsweep("check", *options, "h.edn", status=1).stdout)[
                    "invalid"
                ]
                (found,) = json.loads(self.follow("h.edn", *options, *SMALL, status=1))["invalid"]
                self.assertEqual(found["key"], expected["key"])
                self.assertAlmostEqual(found["line"], expected["line"], delta=200)

    def test_what_check_cannot_hold_is_followed_and_an_old_key_is_remembered(self):
        text = Path(self.generate("h.edn", "-v", "distinct", "keys", 3000, 100, 5, 0.001, 0, 1)).read_text()
        first_key = "".join(text.splitlines(keepends=True)[:200])
        reads = [operation(-1, "read", f"[0 {value}]", "[0 nil]") for value in range(105, 0, -1)]
        last = next(r for r in reads if self.check("-", input=first_key + r, status=None).returncode == 0)
        Path("h.edn").write_text(text + last)
        self.assertIn("ran out of memory", self.check("--memory", "16M", "h.edn", status=2).stdout)
        self.assertIn(
            "300,001 operations on 3,000 objects", self.follow("h.edn", "--memory", "16M", status=0)
        )
        Path("h.edn").write_text(text + reads[-3])
        self.assertIn("lines 600001-600002, returned 3", self.follow("h.edn", "--memory", "16M", status=1))

    def test_values_that_are_no_longer_used_are_dropped(self):
        with open("h.edn", "w") as file:
            for i in range(40_000):
                process, value = f'"p{i % 3}"', f'"{i:0400}", :key "k{i // 500}"'
                file.write(operation(process, "write", value) + operation(process, "read", value))
        self.check(*SMALL, "h.edn", status=2)
        self.assertIn("80,000 operations on 80 objects", self.follow("h.edn", *SMALL, status=0))

    def test_a_state_that_outgrows_memory_is_unknown(self):
        Path("h.edn").write_text("".join(operation(0, "add", i) for i in range(100_000)))
        result = json.loads(self.follow("h.edn", "--json", "-m", "set", "--memory", "4M", status=2))
        self.assertEqual(result["unknown"][0]["reason"], "memory")

    def test_a_read_that_was_open_for_long_is_judged_unless_memory_was_short(self):
        writes = [operation(0, "write", i) for i in range(200_000)]
        start = "".join([*writes[:2], events("1 invoke read nil"), *writes[2:]])
        for value, status in (1, 0), (0, 1):
            Path("h.edn").write_text(start + events(f"1 ok read {value}"))
            self.follow("h.edn", status=status)
        result = json.loads(self.follow("h.edn", "--json", *SMALL, status=2))
        self.assertIn("no longer keeps", result["unknown"][0]["limit"])

    def test_an_item_that_comes_out_again_is_not_called_one_that_never_went_in(self):
        pairs = [operation(0, "push", i) + operation(0, "pop", i, "nil") for i in range(9000)]
        Path("h.edn").write_text("".join(pairs) + operation(0, "pop", 0, "nil"))
        options = "--json", "--explain", "1", "-m", "stack"
        (kept,) = json.loads(self.follow("h.edn", *options, "--tune", "tiny", status=1))["invalid"]
        self.assertEqual(kept["kind"], "duplicate")
        (summarized,) = json.loads(self.follow("h.edn", *options, "--memory", "8M", status=1))["invalid"]
        self.assertEqual(summarized["kind"], "unexplained")
        self.assertIn("were kept only as a summary", summarized["sentence"])

    def test_a_model_in_opencl_gets_the_verdicts_of_check(self):
        options = "-m", "versioned-register", "--device", "cpu", "--memory", "4M"
        for seed, bug in (1, False), (2, True):
            history = simulate("versioned-register", seed, operations=3000, clients=3, bug=bug)
            Path("h.edn").write_text(as_edn(history))
            self.linsweep("check", *options, "h.edn", status=int(bug))
            self.follow("h.edn", *options, "--tune", "tiny", status=int(bug))


if __name__ == "__main__":
    unittest.main()
