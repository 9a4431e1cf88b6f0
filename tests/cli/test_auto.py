"""--device auto uses a GPU beside the host, and never depends on one. The GPU here is PoCL in disguise."""

import json
import unittest
from pathlib import Path

from faults import END_IN_ERROR, FOR_EVER, HANG, LAUNCH_MARK, MARK, disguised, faulty
from support import ROOT, ProgramTest, outcomes, parse_lines

AUTO = ("check", "--json", "--stats", "--tune", "tiny")  # with tiny, any work is enough to start the driver
MOST_COPIES = 8192


def device_of(run):
    return json.loads(run.stderr.splitlines()[-1])["device"]


class Auto(ProgramTest):
    def setUp(self):
        super().setUp()
        self.linsweep("pack", "-o", "some.lsw", self.generate("h.edn", "histories", 300, 100, 4, 0, 0.5, 1))
        self.expected = outcomes(self.check("--json", "some.lsw", status=1).stdout)
        self.linsweep("check", "--device", "gpu", "some.lsw", env=disguised(), status=1)  # fills the cache

    def check_until(self, is_enough, environment):
        """The host waits for no driver, so this checks ever more copies until a run is long enough."""
        copies = 32
        while copies <= MOST_COPIES:
            Path("paths").write_text("some.lsw\n" * copies)
            run = self.linsweep(*AUTO, "--files-from", "paths", env=environment, status=1)
            self.assertEqual(outcomes(run.stdout), self.expected * copies)
            if is_enough(run):
                return run
            copies *= 2
        self.fail(f"it never happened:\n{run.stderr}")

    def test_the_host_and_a_gpu_work_together(self):
        run = self.check_until(lambda run: device_of(run) != "host", disguised())
        self.assertRegex(device_of(run), "^host, [^,]+$")

    def test_a_cpu_device_is_left_alone(self):
        environment = disguised(None)
        run = self.linsweep(*AUTO, *["some.lsw"] * 200, env=environment, status=1)
        self.assertEqual(device_of(run), "host")
        self.assertFalse(LAUNCH_MARK.exists())

    def test_a_card_that_two_platforms_list_is_taken_once(self):
        listed = parse_lines(self.linsweep("devices", "--json", env=disguised("twice")).stdout)
        names = [device["name"] for device in listed if device["kind"] == "gpu"]
        self.assertEqual(len(names), 2)
        run = self.linsweep(*AUTO, "--device", "gpu", "some.lsw", env=disguised("twice"), status=1)
        self.assertEqual(device_of(run), names[0])

    def test_a_gpu_that_cannot_build_is_passed_over(self):
        run = self.check_until(lambda run: "OpenCL C 1.2; the run went on" in run.stderr, disguised("old"))
        self.assertEqual(device_of(run), "host")
        self.refused("OpenCL C 1.2", "check", "--device", "gpu", "some.lsw", env=disguised("old"))

    def test_a_gpu_that_fails_is_dropped(self):
        environment = faulty("clEnqueueNDRangeKernel", 7, FOR_EVER, END_IN_ERROR, "gpu")
        run = self.check_until(lambda run: "the run went on" in run.stderr, environment)
        self.assertIn("the device failed", run.stderr)

    def test_no_run_waits_for_a_driver_a_compiler_or_a_launch(self):
        for function in ("clGetPlatformIDs", "clBuildProgram", "clEnqueueNDRangeKernel"):
            with self.subTest(function):
                run = self.check_until(lambda _: MARK.exists(), faulty(function, 1, FOR_EVER, HANG, "gpu"))
                self.assertEqual(device_of(run), "host")

    def test_a_users_model_reports_the_last_device_that_could_not_build_it(self):
        model, history = (ROOT / "examples" / f"versioned_register.{ending}" for ending in ("cl", "edn"))
        self.refused("OpenCL C 1.2", "check", "--model", model, history, env=disguised("old"))


if __name__ == "__main__":
    unittest.main()
