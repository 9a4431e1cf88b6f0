"""The Go binding's own tests, and its example as a user would build it, against an installed library."""

import os
import shutil
import unittest
from pathlib import Path

from support import BUILD, ROOT, ProgramTest


class Go(ProgramTest):
    def setUp(self):
        super().setUp()
        self.execute("cmake", "--install", BUILD, "--prefix", Path("prefix").absolute())
        libraries = next(Path("prefix").absolute().rglob("pkgconfig")).parent
        self.environment = {
            **os.environ,
            "PKG_CONFIG_PATH": libraries / "pkgconfig",
            "LD_LIBRARY_PATH": libraries,
            "CGO_CFLAGS": "-O2 -Wall -Werror",
        }
        shutil.copytree(ROOT / "bindings/go", "binding")

    def go(self, folder, *arguments):
        run = self.execute("go", *arguments, cwd=folder, env=self.environment, status=None)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def test_the_binding(self):
        self.assertIn("--- PASS: TestAgreesWithPorcupine", self.go("binding", "test", "-count=1", "-v", "."))

    def test_the_example_in_a_module_of_its_own(self):
        shutil.move("binding/example", "mine")
        self.go("mine", "mod", "init", "mine")
        self.go("mine", "mod", "edit", "-replace", "linsweep=../binding")
        self.go("mine", "mod", "tidy")
        output = self.go("mine", "run", ".")
        self.assertIn(f"$ go run ./example\n{output}```", (ROOT / "docs/go.md").read_text())
        self.assertIn("increment() -&gt; 1000", Path("mine/counter.html").read_text())


if __name__ == "__main__":
    unittest.main()
