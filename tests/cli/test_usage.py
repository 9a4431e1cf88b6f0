"""The command line: its forms, its refusals, and its documentation."""

import os
import re
import shutil
import unittest
from pathlib import Path

from support import CASES, INVALID, ON_HOST, ROOT, VALID, ProgramTest, parse_lines


class Usage(ProgramTest):
    def test_mistakes_are_named(self):
        for message, *arguments in [
            ("neither a command nor a file", "chek", VALID),
            ("no option --colour", "check", "--colour", VALID),
            ("no option -z", "check", "-zv", VALID),
            ("no option --minimal", "check", "--minimal", "x", VALID),
            ("--model needs a value", "check", VALID, "--model"),
            ("--json takes no value", "check", "--json=yes", VALID),
            ("usage: linsweep check", "check"),
            ("usage: linsweep explain", "explain", VALID, VALID),
            ("--timeout takes", "check", "--timeout", "soon", VALID),
            ("--shard takes", "check", "--shard", "2/2", VALID),
            ("abacus", *ON_HOST, "--model", "abacus", VALID),
            ("--resume needs --output", *ON_HOST, "--resume", VALID),
            ("--output takes a file", *ON_HOST, "-o", "-", VALID),
            ("cannot read absent", *ON_HOST, "--files-from", "absent"),
            ("lists no path", *ON_HOST, "--files-from", os.devnull),
            ("pack needs -o", "pack", VALID),
            ("a pack, or --format edn", "bench", "--format", "json"),
            ("--histories takes", "generate", "--histories", "-1"),
            ("--bug-rate takes", "generate", "--bug-rate", "10"),
        ]:
            with self.subTest(message):
                self.refused(message, *arguments)

    def test_an_empty_folder_is_an_error_even_beside_histories(self):
        Path("empty").mkdir()
        self.assertRegex(self.check(VALID, "empty", status=3).stdout, "error +empty: .*no history")

    def test_inputs_are_never_overwritten(self):
        shutil.copy(VALID, "mine.edn")
        for command in ("check -o", "check --junit", "explain --html", "explain --minimal", "pack -o"):
            self.refused("would overwrite the input", *command.split(), "./mine.edn", "mine.edn")
        self.refused("looks like a history", *ON_HOST, "-o", "mine.edn", VALID)
        self.assertEqual(Path("mine.edn").read_bytes(), VALID.read_bytes())
        self.refused("both name out", *ON_HOST, "-o", "out", "--junit", "out", "mine.edn")
        self.refused("would be read as a history", *ON_HOST, "-o", "results.jsonl", ".")

    def test_a_mistake_leaves_earlier_results_alone(self):
        Path("results.jsonl").write_text("kept")
        self.refused("--keys takes", *ON_HOST, "--keys", "all", "-o", "results.jsonl", VALID)
        self.assertEqual(Path("results.jsonl").read_text(), "kept")

    def test_knossos_and_elle_cli_invocations(self):
        for status, *arguments in [
            (0, VALID),
            (0, "--model", "cas-register", VALID),
            (1, "-a", "wgl", "-m", "mutex", CASES / "double-acquire.edn"),
            (1, "-m", "cas-register", "-f", "json", CASES / "stale-read.json", "--verbose"),
        ]:
            with self.subTest(arguments):
                run = self.linsweep(*arguments, "--device", "host", status=status)
                self.assertRegex(run.stdout, "^invalid " if status else "^valid ")

    def test_files_from(self):
        names = ["a b.edn", "ü.edn"]
        for name in names:
            shutil.copy(VALID, name)
        for listing in ("a b.edn\nü.edn", "\ufeffa b.edn\r\n\r\nü.edn\r\n", "a b.edn\0ü.edn\0"):
            run = self.check("--json", INVALID, "--files-from", "-", input=listing, status=1)
            self.assertEqual([line["history"] for line in parse_lines(run.stdout)], [str(INVALID), *names])
        Path("list").write_text("a b.edn\n", encoding="utf-16")
        self.refused("UTF-16", *ON_HOST, "--files-from", "list")

    def test_every_command_and_option_is_documented(self):
        commands = re.findall(r"^  ([a-z]+) ", self.linsweep("--help").stdout, re.MULTILINE)
        self.assertEqual(len(commands), 9)
        helps = "".join(self.linsweep(command, "--help").stdout for command in commands)
        options = set(re.findall(r"^ +(?:-., )?(--[a-z-]+)", helps, re.MULTILINE)) - {"--help"}
        self.assertIn("--crash-rate", options)
        for page in ("docs/cli.md", "packaging/linsweep.1"):
            words = set(re.findall(r"[a-z-]+", (ROOT / page).read_text().replace("\\-", "-")))
            self.assertEqual({*commands, *options} - words, set(), page)

    def test_the_choices_of_each_option_are_documented_and_completed(self):
        completion = (ROOT / "packaging/completion.bash").read_text()
        completed = dict(re.findall(r'(--[a-z-]+)\) choices="(.*)"', completion))
        table = (ROOT / "docs/cli.md").read_text()
        manual = (ROOT / "packaging/linsweep.1").read_text().replace("\\-", "-")
        accepted = {}
        listing = self.linsweep("check", "--help").stdout
        for option in re.findall(r"^ +(?:-., )?(--[a-z-]+) [A-Z]", listing, re.MULTILINE):
            message = self.linsweep("check", option, "?", VALID, status=None).stderr
            if listed := re.search(r"takes ([a-z]+(?:, [a-z]+)+)(?<!, or)[,;]", message):
                accepted[option] = listed[1].split(", ")
        self.assertIn("--format", accepted)
        self.assertEqual({option: words.split() for option, words in completed.items()}, accepted)
        for option, words in accepted.items():
            row = re.search(rf"^\| (`-.`, )?`{option}` \|.*", table, re.MULTILINE)[0]
            paragraph = next(part for part in manual.split(".TP") if option in part)
            for text in (row, paragraph):
                self.assertLessEqual(set(words), set(re.findall(r"[a-z]+", text)), text)

    def test_version(self):
        self.assertRegex(self.linsweep("--version").stdout, r"^linsweep \d+\.\d+\.\d+\n$")


if __name__ == "__main__":
    unittest.main()
