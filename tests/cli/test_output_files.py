"""Outputs destroy nothing that is worth keeping, and are whole or absent."""

import bz2
import gzip
import os
import resource
import shutil
import signal
import subprocess
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import CASES, INVALID, MALFORMED, PATIENCE, ROOT, VALID, ProgramTest, wait_until

HISTORIES = {
    "events": VALID.read_bytes(),
    "commented": b"\xef\xbb\xbf\r\n; a comment\r\n" + VALID.read_bytes(),
    "array": (CASES / "stale-read.json").read_bytes(),
    "stream": b'{"history":"a","process":0,"type":"invoke","f":"read"}\n',
    "cut off": b'{"process":0,"ty',
    "table": b"who;what;from;to\n1;read;2;3\n",
    "columns": b"0\t:invoke\t:read\tnil\n",
    "log": b"starting\nINFO jepsen.util - 0 :invoke :read nil\n",
    "store": (ROOT / "tests/release/fixtures/chunks.jepsen").read_bytes(),
    "gzip": gzip.compress(VALID.read_bytes()),
    "bzip2": bz2.compress(VALID.read_bytes()),
    "utf-16": VALID.read_text().encode("utf-16"),
}
REPORTS = [
    ("check", "--junit"),
    ("explain", "--junit"),
    ("explain", "--html"),
    ("explain", "--minimal"),
    ("summary", "--junit"),
    ("summary", "--html"),
]
RESULTS = [("check", "-o"), ("explain", "-o")]
PACKS = [("pack", "-o"), ("generate", "-o")]


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))


class OutputFiles(ProgramTest):
    def setUp(self):
        super().setUp()
        self.check("-o", "results.jsonl", *[INVALID] * 3, status=1)

    def command(self, name, option, output):
        inputs = {"summary": ["results.jsonl"], "generate": ["--histories", 1], "pack": [INVALID]}
        return name, option, output, *inputs.get(name, ["--device", "host", INVALID])

    def assert_kept(self, path, message, commands):
        before = Path(path).read_bytes()
        for command in commands:
            with self.subTest(path, command=command):
                self.refused(message, *self.command(*command, path))
                self.assertEqual(Path(path).read_bytes(), before)

    def test_histories_are_kept_whatever_their_names(self):
        for name, content in HISTORIES.items():
            Path(name).write_bytes(content)
            self.assert_kept(name, "looks like a history", [*REPORTS, *RESULTS, ("pack", "-o")])
        self.linsweep("pack", "-o", "pack", VALID)
        self.assert_kept("pack", "is a pack", REPORTS + RESULTS)
        shutil.copy(VALID, "new.run")
        self.refused("run record over new.run", *self.command("check", "-o", "new"))

    def test_results_and_run_records_are_kept(self):
        for shard in range(2):
            self.check("--shard", f"{shard}/2", "-o", f"shard-{shard}.jsonl", VALID)
            self.assert_kept(f"shard-{shard}.jsonl", "is a result file", REPORTS + PACKS)
        self.assertIn(0, [path.stat().st_size for path in Path().glob("shard-?.jsonl")])
        Path("printed").write_text(self.check("--json", MALFORMED, status=3).stdout)
        self.assert_kept("printed", "is a result file", REPORTS + PACKS)
        Path("link").symlink_to("printed")
        self.assert_kept("link", "is a result file", REPORTS + PACKS)
        self.assert_kept("results.jsonl", "is a result file", [("explain", "-o")])
        self.assert_kept("results.jsonl.run", "is a run record", REPORTS + RESULTS + PACKS)

    def test_outputs_of_one_command_are_different_files(self):
        Path("link").symlink_to("out")
        for other in ("./out", "link", "out.run", "out.new.run"):
            self.refused("both name", *self.command("check", "-o", "out"), "--junit", other)
        self.refused("both name", *self.command("explain", "--html", "link"), "--minimal", "out")
        self.assertFalse(Path("out").exists())
        with open("out", "w") as out:
            self.refused("a file of its own", *self.command("check", "--junit", "out"), stdout=out)

    def test_an_output_replaces_its_own_earlier_file(self):
        for index, command in enumerate(REPORTS + RESULTS + PACKS):
            Path(f"{index}.out").write_text("a note, from before\n")
            for _ in range(2):
                self.linsweep(*self.command(*command, f"{index}.out"), status=int(command not in PACKS))
        for command in ("generate", "generate", "pack", "generate"):
            self.linsweep(*self.command(command, "-o", "generated.lsw"))

    def test_a_link_stays_a_link(self):
        Path("link").symlink_to("page.html")
        for _ in range(2):
            self.linsweep(*self.command("summary", "--html", "link"), status=1)
            self.assertTrue(Path("link").is_symlink())
            self.assertIn("</html>", Path("page.html").read_text())

    def test_a_usage_error_leaves_no_earlier_report(self):
        for command in REPORTS:
            for mistake in (["--colour"], ["--files-from", "absent"], ["--json=yes"], ["--timeout", "soon"]):
                name, *rest = self.command(*command, "out")
                self.linsweep(name, *rest, status=1)
                self.linsweep(name, *mistake, *rest, status=3)
                self.assertFalse(Path("out").exists(), (command, mistake))

    def test_a_usage_error_removes_nothing_else(self):
        self.linsweep("summary", "--html", "results.jsonl", status=3)
        self.linsweep("summary", "--colour", "--junit", "results.jsonl.run", "results.jsonl", status=3)
        self.assertNotIn("record", self.linsweep("summary", "results.jsonl", status=1).stderr)

    def test_what_is_not_written_again_goes(self):
        reports = ("--device", "host", "--html", "page.html", "--minimal", "minimal.edn")
        self.linsweep("explain", *reports, INVALID, status=1)
        self.linsweep("explain", *reports, VALID)
        self.assertFalse(Path("minimal.edn").exists())
        self.linsweep("explain", *reports, MALFORMED, status=3)
        self.assertFalse(Path("page.html").exists())

    def test_a_full_disk_leaves_no_part_of_a_report(self):
        before = set(Path().iterdir())
        for command in REPORTS:
            self.linsweep(*self.command(*command, "out"), status=1)
            run = self.linsweep(*self.command(*command, "out"), status=None, preexec_fn=small_disk)
            self.assertIn("cannot write out", run.stderr)
            self.assertNotEqual(run.returncode, 0)
            self.assertEqual(set(Path().iterdir()), before)

    def test_a_run_that_is_stopped_has_a_report_that_says_so(self):
        for number in (signal.SIGINT, signal.SIGKILL):
            self.check("--junit", "report.xml", VALID)
            child = self.start("--junit", "report.xml", "-o", f"{number}.out", "-", stdin=subprocess.PIPE)
            wait_until(Path(f"{number}.out.run").exists)
            child.send_signal(number)
            child.wait(PATIENCE)
            cases = ElementTree.parse("report.xml").findall("testsuite/testcase")
            self.assertEqual(cases[-1].get("name"), "(the run)")
            self.assertIn("did not finish", cases[-1].findtext("error"))

    def test_streams_get_one_report(self):
        command = self.command("check", "--junit", "/dev/stdout")
        self.assertRegex(self.linsweep(*command, status=1).stdout, r"(?s)\Ainvalid .*\n<\?xml[^?]*\?>[^?]*\Z")
        with open("log", "w") as log:
            print("{earlier}", file=log, flush=True)
            self.linsweep(*command, stdout=log, status=1)
        self.assertRegex(Path("log").read_text(), r"(?s)\A\{earlier}\ninvalid .*</testsuites>\n\Z")
        os.mkfifo("pipe")
        received = []
        reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()), daemon=True)
        reader.start()
        self.linsweep(*self.command("check", "--junit", "pipe"), status=1)
        reader.join(PATIENCE)
        self.assertEqual(ElementTree.fromstring(received[0]).find("testsuite").get("failures"), "1")

    def test_junit_has_the_reason_in_each_body(self):
        arguments = ("--timeout", "0.2", "--junit", "report.xml", INVALID, MALFORMED, *self.hopeless())
        self.check("--json", "-o", "results.jsonl", *arguments, status=1)
        self.linsweep("summary", "--junit", "summary.xml", "results.jsonl", status=1)
        for report in ("report.xml", "summary.xml"):
            outcomes = ElementTree.parse(report).findall("testsuite/testcase/*[@type]")
            self.assertEqual(len(outcomes), 3)
            for outcome in outcomes:
                self.assertIn(outcome.get("message"), outcome.text)
        self.assertIn("key 7: read by", ElementTree.parse("report.xml").findtext(".//failure"))


if __name__ == "__main__":
    unittest.main()
