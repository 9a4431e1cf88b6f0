"""Environments in which faulty_opencl.c stands between the program and its driver."""

import os
from pathlib import Path

from support import BUILD

OUT_OF_RESOURCES, ALLOCATION_FAILURE = -5, -4
DO_NOTHING, DO_NOTHING_BUT_COMPLETE, END_IN_ERROR, HANG, EXIT_AS_INVALID, ABORT, INTERRUPT = range(7)
FOR_EVER = 2**31
MARK, LAUNCH_MARK = Path("fault-happened"), Path("launch-happened")


def disguised(disguise="gpu"):
    MARK.unlink(missing_ok=True)
    LAUNCH_MARK.unlink(missing_ok=True)
    preload = {
        "LD_PRELOAD": BUILD / "tests/cli/libfaulty_opencl.so",
        "FAULT_MARK": MARK,
        "LAUNCH_MARK": LAUNCH_MARK,
    }
    return os.environ | preload | ({"DISGUISE": disguise} if disguise else {})


def faulty(function, first, last, code, disguise=None):
    return disguised(disguise) | {"FAULT": f"{function} {first} {last} {code}"}
