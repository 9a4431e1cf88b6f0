"""Histories from short scripts, and what triage makes of them."""

import re
from pathlib import Path

from support import ProgramTest, parse_lines


def expand(script, name=0, first_process=0):
    """EDN for steps with semicolons between: `F VALUE`, `F VALUE !` if it fails or `?` if it crashes, and
    `F ARGUMENT -> RESULT`. A step that begins with `+` overlaps the one before. `@F` is the nemesis's."""
    lines = []
    completions = 0
    for process, step in enumerate((step.strip() for step in script.split(";")), first_process):
        if step.startswith("@"):
            lines += [f"{{:history {name}, :process :nemesis, :type :info, :f :{step[1:]}}}"] * 2
            continue
        overlaps, f, argument, result, mark = re.fullmatch(
            r"(\+?)(\S+) ?(.*?)(?: ?-> (.*?))? ?([!?]?)", step
        ).groups()
        argument = argument or "nil"
        outcome = {"": "ok", "!": "fail", "?": "info"}[mark]
        call, completion = (
            f"{{:history {name}, :process {process}, :type :{kind}, :f :{f}, :value {value}}}"
            for kind, value in (("invoke", argument), (outcome, result or argument))
        )
        completions = completions if overlaps else 0
        lines.insert(len(lines) - completions, call)
        lines.append(completion)
        completions += 1
    return "".join(line + "\n" for line in lines)


def renumber(script, offset):
    return re.sub(r"\d+", lambda number: str(int(number[0]) + offset), script)


class TriageTest(ProgramTest):
    def write(self, scripts, path="h.edn"):
        Path(path).write_text("".join(expand(script, i, 7 * i) for i, script in enumerate(scripts)))
        return path

    def findings(self, *arguments):
        """The first of each invalid history, by the end of its name."""
        lines = parse_lines(self.linsweep("check", "--json", "--explain", "all", *arguments, status=1).stdout)
        return {line["history"].split("#")[-1]: line["invalid"][0] for line in lines if "invalid" in line}

    def triage(self, *arguments, status=1, **how):
        lines = parse_lines(self.linsweep("triage", "--json", *arguments, status=status, **how).stdout)
        return {line["kind"]: line for line in lines}

    def counts(self, *arguments, **how):
        return {kind: line["count"] for kind, line in self.triage(*arguments, **how).items()}

    def plant(self, path, *options):
        """The kind of each history that has a bug, by its number."""
        run = self.linsweep("generate", "-v", "-o", path, *options)
        return dict(re.findall(r"history (\d+) has (\S+)", run.stderr))
