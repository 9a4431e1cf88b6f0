"""What the wheel installs, its example and its documentation."""

import doctest
import importlib.metadata
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import linsweep
from histories import PATIENCE, ROOT, PackageTest

PACKAGE = Path(linsweep.__file__).parent

# Each search would never end, and says when it has begun.
ENDLESS_IN_PYTHON = """
import linsweep
def step(items, op):
    if len(items) == 5 and not begun:
        begun.append(print("searching", flush=True))
    return [items + (op.input,)] if op.f == "add" else [items] * (len(items) > 1000)
begun = []
history = [{"f": "add", "value": i, "call": 0, "return": 1} for i in range(40)]
history.append({"f": "read", "value": 0, "call": 2, "return": 3})
linsweep.check(history, linsweep.Model((), step), timeout=0)
"""
ENDLESS_IN_C = """
import linsweep, threading, time
def announce():
    while not any(thread.name == "linsweep" for thread in threading.enumerate()):
        time.sleep(0.01)
    print("searching", flush=True)
threading.Thread(target=announce).start()
tune = "only-sweeps,no-dominance,no-eager,no-hiding,no-twins,no-narrow,no-loose,no-relaxed"
linsweep.check("w.edn", "cas-register", tune=tune, timeout=0, device="host")
"""


class Installation(PackageTest):
    def test_the_package_is_outside_the_checkout_and_typed(self):
        self.assertFalse(PACKAGE.is_relative_to(ROOT))
        self.assertTrue((PACKAGE / "py.typed").exists())

    def test_the_command(self):
        self.assertIn(importlib.metadata.version("linsweep"), self.execute("linsweep", "--version").stdout)
        run = self.execute("linsweep", "check", ROOT / "datasets/cases/two-keys.edn", status=1)
        self.assertIn("key 7 fails", run.stdout)

    def test_a_library_that_cannot_be_loaded_names_the_packages(self):
        Path("libcsv.so.3").touch()
        run = self.execute(
            "linsweep", "--version", status=3, env={**os.environ, "LD_LIBRARY_PATH": os.getcwd()}
        )
        self.assertRegex(run.stderr, "libcsv.so.3.*apt-get install .*libcsv3")

    def test_numpy_is_optional(self):
        script = "import sys; sys.modules['numpy'] = None; import linsweep; print(linsweep.check([]).verdict)"
        self.assertEqual(self.execute(sys.executable, "-c", script).stdout, "valid\n")

    def test_the_hypothesis_example(self):
        output = self.execute(
            sys.executable, shutil.copy(ROOT / "bindings/python/examples/tickets.py", ".")
        ).stdout
        self.assertRegex(output, r"(?s)the dispenser passes.*take -> 0.*cannot be explained.*schedule=\[")

    def test_the_examples_in_the_documentation(self):
        page = (ROOT / "docs/python.md").read_text().replace("```", "")
        for text in (page, linsweep.__doc__):
            outcome = doctest.DocTestRunner().run(
                doctest.DocTestParser().get_doctest(text, {"check": linsweep.check}, "documentation", None, 0)
            )
            self.assertEqual((outcome.failed, outcome.attempted > 0), (0, True))

    def test_ctrl_c(self):
        self.execute(
            "linsweep", "generate", "--histories=1", "--operations=2000", "--clients=99", "--output=w.edn"
        )
        for script in (ENDLESS_IN_PYTHON, ENDLESS_IN_C):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
            child = self.enterContext(subprocess.Popen([sys.executable, "-c", handler + script], **pipes))
            self.addCleanup(child.kill)
            self.assertEqual(child.stdout.readline(), "searching\n")
            child.send_signal(signal.SIGINT)
            self.assertTrue(child.communicate(timeout=PATIENCE)[1].endswith("\nKeyboardInterrupt\n"))
            self.assertEqual(child.returncode, -signal.SIGINT)
