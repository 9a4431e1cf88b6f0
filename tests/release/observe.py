"""Runs a linsweep program on the fixtures, and notes what a script that calls it could depend on."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
FIXTURES = HERE / "fixtures"
MODIFIED = 1_700_000_000  # A run record holds a digest of its inputs' times, and git does not keep those.


def copy_fixtures(folder):
    shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)
    for path in Path(folder).rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))


def records(text):
    """The lines of JSON, and of the text for people only the verdict and the name that begin a line."""
    found = []
    for line in text.splitlines():
        if line.startswith('{"'):
            found.append(json.loads(line))
        elif start := re.match(r"(valid|invalid|unknown|error) +(\S+):", line):
            found.append(" ".join(start.groups()))
    return found


def content(path):
    if path.suffix == ".jsonl":
        return records(path.read_text())
    if path.suffix == ".run":
        return json.loads(path.read_text())
    if path.suffix == ".xml":
        elements = ElementTree.parse(path).iter()
        return [{"tag": each.tag, **each.attrib, "message": "message" in each.attrib} for each in elements]
    return "written" if path.stat().st_size else "empty"


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def observe(program, command):
    """Runs one command in the current folder. It may end in `< FILE`."""
    arguments, _, source = command.partition(" < ")
    before = snapshot()
    with open(source or os.devnull) as stdin:
        run = subprocess.run([program, *shlex.split(arguments)], stdin=stdin, capture_output=True, text=True)
    files = {
        path.name: content(path) for path, data in sorted(snapshot().items()) if data != before.get(path)
    }
    return {
        "status": run.returncode,
        "stdout": records(run.stdout),
        "stderr": records(run.stderr),
        "files": files,
    }
