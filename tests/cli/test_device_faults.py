"""A device that fails ends the run with an error. What was printed before is right, and the run resumes."""

import os
import resource
import unittest
from pathlib import Path

import faults
from faults import ALLOCATION_FAILURE, FOR_EVER, MARK, OUT_OF_RESOURCES, faulty
from support import ROOT, VALID, ProgramTest, outcomes, parse_lines

ON_CPU = ("check", "--json", "--device", "cpu")
COMMANDS = ("clEnqueueWriteBuffer", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer")
USERS = ("--model", *(ROOT / "examples" / f"versioned_register.{ending}" for ending in ("cl", "edn")))


def cold_cache():
    return {"XDG_CACHE_HOME": Path.cwd(), "POCL_CACHE_DIR": Path.cwd()}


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
        for function in COMMANDS:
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


class SilentFaults(ProgramTest):
    """Commands that the driver accepts and does not run. Earlier launches have left their results behind."""

    def fail_each(self, arguments, disguise=None, functions=COMMANDS):
        expected = outcomes(self.linsweep(*arguments, env=faults.disguised(disguise), status=1).stdout)
        for function in functions:
            for code in (faults.DO_NOTHING_BUT_COMPLETE, faults.END_IN_ERROR):
                for call in (1, 2, 3, 4, 8):
                    with self.subTest(function, code=code, call=call):
                        run = self.linsweep(
                            *arguments, env=faulty(function, call, call, code, disguise), status=None
                        )
                        results = outcomes(run.stdout)
                        self.assertTrue(MARK.exists())
                        self.assertIn("the device failed", run.stderr)
                        self.assertEqual(results, expected[: len(results)])
                        self.assertEqual(run.returncode, 1 if '"verdict":"invalid"' in run.stdout else 3)

    def test_in_the_column_kernels(self):
        self.linsweep("generate", "--histories", 12000, "--bug-rate", 0.5, "-o", "h.lsw")
        self.fail_each((*ON_CPU, "--jobs", 1, "h.lsw"))

    def test_in_a_sweep(self):
        self.fail_each((*ON_CPU, "--jobs", 1, "--tune", "no-dense,only-sweeps", self.stream(15000)))

    def test_in_each_pass_of_the_wide_kernel(self):
        arguments = (*ON_CPU, "--jobs", 1, "--tune", "no-dense,no-monitors,wide", self.stream(8))
        self.fail_each(arguments, functions=["clEnqueueNDRangeKernel"])

    def test_cancelling_frees_nothing_that_a_write_still_reads(self):
        arguments = (*ON_CPU, "--jobs", 1, "--tune", "no-dense,only-sweeps", self.stream(9000, bug_rate=0))
        self.linsweep(*arguments)
        for call in (1, 2, 3):
            run = self.linsweep(
                *arguments, env=faulty("clEnqueueWriteBuffer", call, call, faults.INTERRUPT), status=3
            )
            self.assertIn("interrupted", run.stderr)


class Compilers(ProgramTest):
    def test_a_driver_that_ends_the_process_is_an_error(self):
        for code in (faults.EXIT_AS_INVALID, faults.ABORT):
            self.refused("OpenCL driver", *ON_CPU, VALID, env=faulty("clBuildProgram", 1, 1, code))

    def test_a_cache_that_cannot_be_written_is_named(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))

        self.refused(
            "kernel cache: File too large",
            *ON_CPU,
            VALID,
            env=os.environ | cold_cache(),
            preexec_fn=limit_files,
        )

    def test_the_host_takes_over_when_a_device_outlasts_the_timeout(self):
        self.linsweep(*ON_CPU, VALID)
        for function, notice in (
            ("clBuildProgram", "still compiling"),
            ("clEnqueueNDRangeKernel", "outlasted"),
        ):
            environment = faulty(function, 1, 1, faults.HANG)
            self.assertIn(notice, self.linsweep(*ON_CPU, "--timeout", 2, VALID, env=environment).stderr)

    def test_a_users_model_that_outlasts_the_timeout_is_unknown(self):
        run = self.linsweep(
            *ON_CPU, "--timeout", 0.2, *USERS, env=faulty("clBuildProgram", 1, 1, faults.HANG), status=2
        )
        self.assertEqual(parse_lines(run.stdout)[0]["unknown"][0]["reason"], "timeout")


class OverlappingLaunches(ProgramTest):
    def test_launches_that_grow_while_others_run_do_not_abort_pocl(self):
        """Without the launch guard, about one of these runs in three aborts."""
        Path("growing").mkdir()
        for size in range(10, 70):
            shape = ("--histories", 4 * size, "--operations", 10000 // size, "--bug-rate", 0)
            self.linsweep("generate", *shape, "-o", f"growing/{size}.lsw")
        for tune in [(), ("--tune", "no-dense,no-monitors,only-sweeps")] * 6:
            run = self.linsweep(*ON_CPU, "--jobs", 5, *tune, "growing")
            self.assertIn("9,480 valid", run.stderr)


if __name__ == "__main__":
    unittest.main()
