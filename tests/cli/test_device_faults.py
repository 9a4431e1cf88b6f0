"""A device that fails ends the run with an error. What was printed before is right, and the run resumes."""

import os
import unittest
from pathlib import Path

from support import BUILD, ProgramTest, parse_lines

ON_CPU = ("check", "--json", "--device", "cpu")
OUT_OF_RESOURCES, ALLOCATION_FAILURE = -5, -4
FOR_EVER = 2**31
MARK = Path("fault-happened")


def faulty(function, first, last, code):
    MARK.unlink(missing_ok=True)
    return os.environ | {
        "LD_PRELOAD": BUILD / "tests/cli/libfaulty_opencl.so",
        "FAULT": f"{function} {first} {last} {code}",
        "FAULT_MARK": MARK,
    }


class DeviceFaults(ProgramTest):
    def setUp(self):
        super().setUp()
        self.input = self.generate("crashes.edn", "-p", "stale", "histories", 4000, 60, 5, 0.1, 0.5, 1)
        self.expected = self.linsweep(*ON_CPU, self.input, status=1).stdout

    def runs(self, function, code, lasting):
        """Yields runs in which ever later calls fail, until the run is over before the fault comes."""
        call = 1
        while True:
            environment = faulty(function, call, FOR_EVER if lasting else call, code)
            run = self.linsweep(*ON_CPU, "-o", "results.jsonl", self.input, env=environment, status=None)
            if not MARK.exists():
                self.assertGreater(call, 1)
                return
            yield run
            call = 3 * call + 1

    def assert_failed(self, run, message):
        self.assertIn(message, run.stderr)
        self.assertTrue(self.expected.startswith(run.stdout))
        self.assertNotEqual(run.stdout, self.expected)
        self.assertEqual(run.returncode, 1 if '"verdict":"invalid"' in run.stdout else 3, run.stderr)

    def test_a_failed_call_ends_the_run(self):
        for function in ("clEnqueueWriteBuffer", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"):
            for lasting in (False, True):
                for run in self.runs(function, OUT_OF_RESOURCES, lasting):
                    self.assert_failed(run, "the device failed")

    def test_the_run_resumes_on_another_device(self):
        for run in self.runs("clEnqueueReadBuffer", OUT_OF_RESOURCES, lasting=True):
            summary = self.linsweep("summary", "results.jsonl", status=run.returncode)
            self.assertIn("unfinished", summary.stderr)
            self.check("--resume", "-o", "results.jsonl", self.input, status=1)
            self.assertEqual(Path("results.jsonl").read_text(), self.expected)

    def test_a_lack_of_memory_gives_no_wrong_verdict(self):
        expected = parse_lines(self.expected)
        for lasting in (False, True):
            for run in self.runs("clCreateBuffer", ALLOCATION_FAILURE, lasting):
                results = parse_lines(run.stdout)
                for result, truth in zip(results, expected, strict=False):
                    self.assertIn(result["verdict"], (truth["verdict"], "unknown"))
                self.assertIn(run.returncode, (1, 2, 3))
                if len(results) < len(expected):
                    self.assertIn("out of memory", run.stderr)

    def test_a_device_that_computes_nothing_fails_its_known_answer_test(self):
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        environment = faulty("clEnqueueNDRangeKernel", 1, FOR_EVER, 0)
        environment |= {"XDG_CACHE_HOME": Path.cwd(), "POCL_CACHE_DIR": cache / "pocl/kcache"}
        self.refused("wrong answer to a known question", *ON_CPU, self.input, env=environment)
        self.assertEqual(list(Path().glob("linsweep/*")), [])


if __name__ == "__main__":
    unittest.main()
