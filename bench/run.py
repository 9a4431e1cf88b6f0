"""Measures linsweep beside Porcupine, checks that their verdicts agree, and updates docs/performance.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from client_suites import clients
from cliff_suite import cliffs
from cost_suites import host, traffic
from follow_suite import follow
from format_suite import formats
from go_suite import go
from gpu_suite import gpu
from harness import Bench, BenchError
from page import markdown, publish
from peer_suites import bulk, corpus, hard, harder, keys, types, valid
from size_suites import models, scaling
from triage_suite import triage

ROOT = Path(__file__).resolve().parents[1]
CLIFFS = ROOT.parent / "shared" / "workloads" / "cliffs.py"
FOLLOW_SECONDS = 3
IN_ORDER = (
    *(bulk, types, host, traffic, keys, formats, corpus),
    *(hard, valid, harder, cliffs, scaling, models, clients, go, triage, follow, gpu),
)
SUITES = {suite.__name__: suite for suite in IN_ORDER}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:9}{suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all but gpu")
    parser.add_argument("--scale", type=float, default=1, help="of sizes and time limits, for a quick look")
    parser.add_argument(
        "--only", action="append", default=[], metavar="WORD", help="only rows with this word"
    )
    parser.add_argument("--page", type=Path, help="default: docs/performance.md, unless --scale or --only")
    parser.add_argument(
        "--build", type=Path, default=ROOT / "build", help="where the programs are, already built"
    )
    parser.add_argument("--gpu", default="gpu", metavar="DEVICE", help="the device of the gpu suite")
    parser.add_argument(
        "--work", type=Path, help="for inputs; default: the build, or /dev/shm for the gpu suite"
    )
    parser.add_argument(
        "--cliffs", type=Path, default=CLIFFS, help="the generator for the cliffs and gpu suites"
    )
    parser.add_argument(
        "--follow-seconds",
        type=float,
        default=FOLLOW_SECONDS,
        metavar="SECONDS",
        help="of each steady run of the follow suite; with another length the page is left as it is",
    )
    arguments = parser.parse_args()
    arguments.work = arguments.work or (Path("/dev/shm") if "gpu" in arguments.suites else arguments.build)
    if unknown := set(arguments.suites) - SUITES.keys():
        parser.error(f"there is no suite {', '.join(sorted(unknown))}")
    is_usual = arguments.scale == 1 and not arguments.only and arguments.follow_seconds == FOLLOW_SECONDS
    if not arguments.page and is_usual:
        arguments.page = ROOT / "docs" / "performance.md"
    return arguments


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="bench-", dir=arguments.work) as work:
        bench = Bench(
            arguments.build,
            Path(work),
            arguments.scale,
            arguments.gpu,
            arguments.cliffs,
            arguments.only,
            arguments.follow_seconds,
        )
        for name in arguments.suites or [name for name in SUITES if name != "gpu"]:
            command = f"./dev bench {name}" + (f" --scale {bench.scale:g}" if bench.scale != 1 else "")
            for table in SUITES[name](bench):
                print(
                    f"\n{markdown(table, command)}\n" if table.rows else f"{table.name}: nothing to measure"
                )
                if table.rows and arguments.page:
                    publish(table, command, arguments.page)


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
