"""pack, generate, bench, devices and models, and the example program."""

import os
import unittest
from pathlib import Path

from support import BUILD, INVALID, MALFORMED, VALID, ProgramTest, parse_lines


class Commands(ProgramTest):
    def test_a_pack_gives_the_same_results(self):
        paths = (VALID, INVALID, self.stream(100))
        self.assertIn("packed 102 histories", self.linsweep("pack", "-o", "all.lsw", *paths).stderr)
        from_text = self.check("--json", *paths, status=1).stdout
        self.assertEqual(self.check("--json", "all.lsw", status=1).stdout, from_text)

    def test_a_pack_keeps_errors(self):
        self.assertIn(": line 3: ", self.linsweep("pack", "-o", "all.lsw", VALID, MALFORMED, status=3).stderr)
        results = parse_lines(self.check("--json", "all.lsw", status=3).stdout)
        self.assertEqual([result["verdict"] for result in results], ["valid", "error"])

    def test_generate(self):
        shape = ("generate", "--histories", 30, "--operations", 40, "--clients", 3, "--crash-rate", 0.1)
        text = self.linsweep(*shape).stdout
        self.assertEqual(text, self.linsweep(*shape, "--seed", 1).stdout)
        self.assertNotEqual(text, self.linsweep(*shape, "--seed", 2).stdout)
        self.assertIn("30 histories, 1,200 operations: 30 valid", self.check("-", input=text).stderr)
        self.linsweep(*shape, "--bug-rate", 1, "-o", "buggy.lsw")
        self.check("buggy.lsw", status=1)

    def test_bench_measures_every_device_and_cleans_up(self):
        devices = parse_lines(self.linsweep("devices", "--json").stdout)
        run = self.linsweep("bench", "--json", "--histories", 200, env={**os.environ, "TMPDIR": "."})
        rows = parse_lines(run.stdout)
        self.assertEqual(
            [(row["histories"], row["operations"]) for row in rows], [(200, 20000)] * len(devices)
        )
        self.assertEqual(len({row["device"] for row in rows}), len({device["name"] for device in devices}))
        self.assertEqual(list(Path().glob("linsweep-*")), [])
        self.assertEqual(len(self.linsweep("bench", "--device", "host", VALID).stdout.splitlines()), 2)
        self.linsweep("bench", "--device", "host", MALFORMED, status=3)

    def test_lists(self):
        self.assertRegex(self.linsweep("devices").stdout, r"\n\d+ +cpu .*\n(.*\n)*host ")
        self.assertRegex(self.linsweep("models").stdout, r"\ncas-register +linearizable +nil +.*:cas")
        models = {model["name"]: model for model in parse_lines(self.linsweep("models", "--json").stdout)}
        self.assertEqual(models["wr"]["condition"], "substep")

    def test_without_opencl(self):
        bare = {**os.environ, "OCL_ICD_VENDORS": os.getcwd()}
        self.assertEqual(len(parse_lines(self.linsweep("devices", "--json", env=bare).stdout)), 1)
        self.assertIn("host", self.linsweep("check", VALID, env=bare).stderr)
        for device in ("gpu", "cpu", "0"):
            self.refused("linsweep: ", "check", "--device", device, VALID, env=bare)

    def test_the_example_simulator(self):
        simulator = BUILD / "examples" / "simulator"
        self.assertEqual(self.execute(simulator, "primary", "cpu").stdout, "2000 valid, 0 invalid\n")
        run = self.execute(simulator, "backup", "host", status=1)
        self.assertRegex(run.stdout, r"^seed \d+ goes wrong at event \d+\n\d+ valid, [1-9]\d* invalid\n$")


if __name__ == "__main__":
    unittest.main()
