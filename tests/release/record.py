"""usage: record.py CHECKOUT

Makes the fixtures and the expected results with CHECKOUT: the released commit, after `./dev build`."""

import contextlib
import csv
import json
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from observe import FIXTURES, HERE, copy_fixtures, observe

CHECK = "check --device host --json"
MEANING = (
    "--model register --condition quiescent --initial 0 --keys none --nil-reads exact --failed-cas observe"
)
RECORDED = f"{MEANING} --format edn --timeout 30 --memory 1G --verify"  # all that a run record holds
WORKLOAD = "--model stack --histories 3 --operations 10 --clients 2 --crash-rate 0.1 --bug-rate 0 --seed 2"
NO_PRUNING = "no-dominance,no-eager,no-hiding,no-twins,no-narrow,no-loose,no-relaxed,no-pieces"

COPIED = {
    "valid.edn": "datasets/cases/late-crashed-write.edn",
    "invalid.edn": "datasets/cases/two-keys.edn",
    "malformed.edn": "datasets/cases/error-no-invocation.edn",
    "stale-read.json": "datasets/cases/stale-read.json",
    "columns.txt": "tests/input/samples/columns.txt",
    "chunks.jepsen": "tests/input/samples/chunks.jepsen",
    "include/linsweep.h": "include/linsweep.h",
}

# Each scenario runs in a fresh copy of the fixtures. It is a step or a list of steps, and a step is a
# command or a dictionary. In a dictionary, `unpinned` adds to test_release.UNPINNED, and `matched_by` names
# a field by which each recorded line of output is looked up among today's, of which there may then be more.
SCENARIOS = [
    # Result files and their run records
    f"{CHECK} --output finished.jsonl --resume histories.lsw",
    f"{CHECK} -o interrupted.jsonl --resume histories.lsw",
    f"{CHECK} -o finished.jsonl --resume --nil-reads exact histories.lsw",
    f"{CHECK} -o options.jsonl --resume {RECORDED} valid.edn malformed.edn",
    "check --json -o accounts.jsonl --resume --model accounts.cl accounts.edn",
    "summary --json --junit report.xml finished.jsonl",
    "summary --junit report.xml interrupted.jsonl",
    "summary --verbose --junit report.xml --html summary.html shard-0.jsonl shard-1.jsonl",
    "summary -v shard-1.jsonl",
    "summary --json --files-from - < results.list",
    # A shard that the release began must have the same histories when it is resumed
    f"{CHECK} --shard 0/2 valid.edn columns.txt invalid.edn histories.lsw",
    f"{CHECK} --shard 1/2 valid.edn columns.txt invalid.edn histories.lsw",
    # A user's model
    "check --device cpu --json --model accounts.cl accounts.edn",
    "check --device cpu --json --model accounts.cl --condition linearizable accounts.edn",
    "check --device cpu --json --model accounts.cl --initial '[1 2 :ann 3]' accounts.edn",
    "check --device host --model accounts.cl accounts.edn",
    # Exit statuses, and the reasons for unknown
    "valid.edn",
    f"{CHECK} invalid.edn malformed.edn too-wide.lsw",
    f"{CHECK} malformed.edn too-wide.lsw",
    f"{CHECK} valid.edn too-wide.lsw --junit report.xml",
    f"{CHECK} absent.edn",
    "check --no-such-option valid.edn",
    "check --device 999 valid.edn",
    f"{CHECK} --output absent/results.jsonl valid.edn",
    [
        "generate --histories 1 --operations 5000 --clients 100 -o hard.edn",
        f"{CHECK} --timeout 0.01 --tune {NO_PRUNING} hard.edn",
    ],
    [
        "generate --histories 1 --operations 50000 -o large.edn",
        f"{CHECK} --memory 1M large.edn",
    ],
    # The other options of check
    f"{CHECK} {RECORDED} --jobs 2 --algorithm wgl --stats valid.edn",
    f"{CHECK} --keys auto --nil-reads any --failed-cas ignore --format auto invalid.edn",
    f"{CHECK} --keys tuple --timeout 0 --shard 0/1 invalid.edn",
    f"{CHECK} --keys field invalid.edn",
    f"{CHECK} --format log columns.txt",
    f"{CHECK} --format jepsen chunks.jepsen",
    f"{CHECK} --files-from histories.list",
    f"{CHECK} - < invalid.edn",
    "check -m cas-register -f json -j 1 -a linear -v --device auto stale-read.json",
    "check --device host --verbose --junit report.xml valid.edn invalid.edn malformed.edn",
    # The other commands
    "explain --json valid.edn",
    f"explain --json {RECORDED} --device host --jobs 1 --tune tiny --stats valid.edn",
    "explain -m cas-register -f edn -j 1 -o result.jsonl --junit report.xml --html page.html invalid.edn",
    [
        "explain --json --key 7 --output result.jsonl --minimal minimal.edn invalid.edn",
        f"{CHECK} minimal.edn",
    ],
    [
        "pack --format edn --files-from histories.list --shard 0/1 --memory 1G --jobs 1 --output new.lsw",
        f"{CHECK} new.lsw",
    ],
    ["pack -f json -j 1 -o new.lsw stale-read.json", f"{CHECK} new.lsw"],
    [f"generate {WORKLOAD} --output new.edn", f"{CHECK} --model stack new.edn"],
    ["generate -m kv --histories 2 -o new.lsw", f"{CHECK} --model kv new.lsw"],
    f"bench --json --device host {WORKLOAD}",
    f"bench --json --device host {RECORDED} --jobs 1 --tune tiny valid.edn",
    "bench --json --device host -m cas-register -f edn -j 1 --files-from histories.list",
    {"command": "models --json", "matched_by": "name"},
    "models",
    "devices",
    "--version",
    "--help",
]
DEVICE_FIELDS = ["index", "name", "platform", "driver", "compute_units", "memory"]


class Recorder:
    def __init__(self, checkout):
        self.checkout, self.program = checkout, checkout / "build/linsweep"
        self.commands = re.findall(r"^  (\w+)  ", self.run("--help").stdout, re.MULTILINE)
        self.models = [json.loads(line)["name"] for line in self.run("models --json").stdout.splitlines()]

    def run(self, command, **how):
        return subprocess.run([self.program, *command.split()], capture_output=True, text=True, **how)

    # ---- Fixtures ----

    def make_packs(self):
        """everything.lsw has the small datasets, a sample of each format, and histories of each model."""
        shutil.copytree(self.checkout / "datasets/cases", "cases")
        shutil.copytree(
            self.checkout / "tests/input/samples", "samples", ignore=shutil.ignore_patterns("version-1*")
        )
        Path("generated").mkdir()
        for model in self.models:
            shape = "--histories 2 --operations 12 --clients 3 --crash-rate 0.1 --bug-rate 0.5"
            self.run(f"generate --model {model} {shape} -o generated/{model}.edn", check=True)
        self.run("pack -o everything.lsw cases samples generated")
        self.run(
            "pack -o histories.lsw cases/two-keys.edn cases/empty.edn samples generated/cas-register.edn"
        )

        events = [(0, kind, "write") for kind in ("invoke", "ok") * 2]
        events += [(process, kind, "read") for kind in ("invoke", "ok") for process in range(257)]
        Path("too-wide.edn").write_text(
            "".join("{{:process {}, :type :{}, :f :{}, :value 1}}\n".format(*event) for event in events)
        )
        self.run("pack -o too-wide.lsw too-wide.edn", check=True)
        for pack in Path().glob("*.lsw"):
            shutil.copy(pack, FIXTURES)

    def make_result_files(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

        self.run(f"{CHECK} -o finished.jsonl histories.lsw")
        self.run(f"{CHECK} -o interrupted.jsonl histories.lsw", preexec_fn=fill_the_disk)
        self.run(f"{CHECK} -o options.jsonl {RECORDED} valid.edn malformed.edn")
        self.run("check -o accounts.jsonl --model accounts.cl accounts.edn")
        for shard in (0, 1):
            self.run(f"{CHECK} -o shard-{shard}.jsonl --shard {shard}/2 valid.edn columns.txt too-wide.lsw")
        for path in Path().glob("*.jsonl*"):
            shutil.copy(path, FIXTURES)

    def make_fixtures(self):
        (FIXTURES / "include").mkdir(exist_ok=True)
        for name, source in COPIED.items():
            shutil.copy(self.checkout / source, FIXTURES / name)
        (FIXTURES / "histories.list").write_text("valid.edn\ninvalid.edn\n")
        (FIXTURES / "results.list").write_text("shard-0.jsonl\nshard-1.jsonl\n")
        with in_copy_of_fixtures():
            self.make_packs()
        with in_copy_of_fixtures():
            self.make_result_files()

    # ---- Expected results ----

    def pack_scenarios(self):
        """Checks everything.lsw under each set of options, and keeps the histories that those suit."""
        meant = {f"--model {model}": [f"generated/{model}.edn"] for model in self.models} | {"": ["samples/"]}
        with open(self.checkout / "datasets/manifest.tsv") as manifest:
            for row in csv.DictReader(manifest, delimiter="\t"):
                if row["path"].startswith("cases/"):
                    meant.setdefault(row["flags"], []).append(row["path"])
        for flags, names in meant.items():
            yield {
                "command": f"{CHECK} {flags} everything.lsw",
                "matched_by": "history",
                "keep": tuple(names),
            }

    def scenarios(self):
        tune_words = re.search(r"takes (.*), or several", self.run("check --tune ? valid.edn").stderr)[
            1
        ].split(", ")
        yield from SCENARIOS
        yield from self.pack_scenarios()
        yield [f"{CHECK} --tune {word} valid.edn invalid.edn" for word in tune_words]
        yield [f"{command} {flag}" for command in self.commands for flag in ("-h", "--help")]
        yield {"command": "devices --json", "unpinned": DEVICE_FIELDS, "matched_by": "kind"}

    def record_step(self, step):
        step = {"command": step} if isinstance(step, str) else dict(step)
        observed = observe(self.program, step["command"])
        if names := step.pop("keep", None):
            observed["stdout"] = [line for line in observed["stdout"] if line["history"].startswith(names)]
        return step | {"observed": observed}

    def check_that_every_flag_is_used(self, commands):
        for name in self.commands:
            used = {word for command in commands if command.startswith(name) for word in command.split()}
            listed = re.findall(
                r"^  (?:(-\w), |    )(--[\w-]+)", self.run(f"{name} --help").stdout, re.MULTILINE
            )
            if unused := {flag for flags in listed for flag in flags if flag} - used:
                sys.exit(f"no scenario gives {name} {sorted(unused)}")

    def record_commands(self):
        recorded = []
        for scenario in self.scenarios():
            with in_copy_of_fixtures():
                recorded.append(
                    [
                        self.record_step(step)
                        for step in (scenario if isinstance(scenario, list) else [scenario])
                    ]
                )
        self.check_that_every_flag_is_used([step["command"] for steps in recorded for step in steps])
        (HERE / "expected.jsonl").write_text(
            "".join(json.dumps(steps, separators=(",", ":")) + "\n" for steps in recorded)
        )

    def record_client(self):
        build = self.checkout / "build"
        with in_copy_of_fixtures():
            link = [f"-L{build}", f"-Wl,-rpath,{build}", "-llinsweep"]
            subprocess.run(["cc", "-Iinclude", HERE / "client.c", "-o", "client", *link], check=True)
            (HERE / "client.expected").write_bytes(subprocess.check_output("./client"))


@contextlib.contextmanager
def in_copy_of_fixtures():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        copy_fixtures(folder)
        yield


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    recorder = Recorder(Path(sys.argv[1]).resolve())
    for old in [*FIXTURES.glob("*.lsw"), *FIXTURES.glob("*.jsonl*")]:
        old.unlink()
    recorder.make_fixtures()
    recorder.record_commands()
    recorder.record_client()
