"""Writing small histories, and asking the program to explain them."""

import json
from pathlib import Path

from support import ProgramTest

STATUSES = {"valid": 0, "invalid": 1, "unknown": 2, "error": 3}


def record(process, kind, f, value="nil"):
    return f"{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}\n"


def does(process, f, value="nil", outcome="ok"):
    """An operation whose argument is its value, with nothing between its two lines."""
    return record(process, "invoke", f, value) + record(process, outcome, f, value)


def gets(process, f, result, argument="nil"):
    return record(process, "invoke", f, argument) + record(process, "ok", f, result)


STALE_READ = does(0, "write", 1) + does(1, "write", 2) + gets(2, "read", 1)


class ExplainTest(ProgramTest):
    def explain_file(self, path, *options, verdict="invalid"):
        return self.linsweep("explain", "--device", "host", *options, path, status=STATUSES[verdict]).stdout

    def explain(self, history, *options, verdict="invalid"):
        Path("h.edn").write_text(history)
        return self.explain_file("h.edn", *options, verdict=verdict)

    def explain_json(self, history, *options, verdict="invalid"):
        return json.loads(self.explain(history, "--json", *options, verdict=verdict))

    def minimal(self, history, *options):
        """The invocations of the shrunk history, which must fail on its own."""
        self.explain(history, "--minimal", "minimal.edn", *options)
        self.check(*options, "minimal.edn", status=1)
        return [line for line in Path("minimal.edn").read_text().splitlines() if ":type :invoke" in line]
