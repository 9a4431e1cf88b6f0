"""The Jepsen checker and its example, copied out of the checkout and run on Debian's Clojure."""

import os
import shutil
import unittest
from pathlib import Path

from support import BUILD, ROOT, ProgramTest

HERE = Path(__file__).resolve().parent
RUN_TESTS = """(require 'linsweep.jepsen-test)
               (let [summary (clojure.test/run-tests 'linsweep.jepsen-test)]
                 (System/exit (if (clojure.test/successful? summary) 0 1)))"""


class Jepsen(ProgramTest):
    def clojure(self, *arguments):
        self.execute("cmake", "--install", BUILD, "--prefix", Path("prefix").absolute())
        shutil.copytree(ROOT / "bindings/jepsen", "binding")
        folders = f"binding/src:binding/examples:{HERE}:{HERE / 'stand_ins'}:/usr/share/java/data.json.jar"
        path = f"{Path('prefix/bin').absolute()}:{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "LINSWEEP_ROOT": ROOT, "LC_ALL": "C"}
        run = self.execute("clojure", "-cp", folders, *arguments, env=environment, status=None)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def test_example(self):
        output = self.clojure("-m", "stale-read")
        self.assertIn(":valid? false\n:y read by process 0, lines 5-6, returned 0, but only 2", output)
        self.assertIn("only 2", Path("store/stale-read/example/independent/:y/linsweep.html").read_text())

    def test_checker(self):
        self.assertRegex(self.clojure("-e", RUN_TESTS), r"Ran \d\d+ tests")


if __name__ == "__main__":
    unittest.main()
