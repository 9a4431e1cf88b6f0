"""The parts of include/linsweep.h that this package uses, for ctypes."""

import ctypes
import enum
import functools
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

PREFIX = Path(__file__).parent / "_prefix"

NIL = 0
NATURALS = 1 << 30
Status = enum.IntEnum(
    "Status",
    "OK BAD_USAGE BAD_INPUT DEVICE_FAILED NO_MEMORY OUTPUT_FAILED CANCELLED INTERNAL_ERROR MODEL_FAILED",
    start=0,
)
Kind = enum.IntEnum("Kind", "NIL BOOLEAN INTEGER STRING KEYWORD OTHER VECTOR SET MAP TAGGED", start=0)
Rendering = enum.IntEnum("Rendering", "TEXT JSON HTML", start=0)


class Error(RuntimeError):
    """linsweep could not do the work: a library or a device is missing, or a model broke its promise."""


class ModelFailed(Error):
    """A step raised an exception, or changed the state in an operation that only reads."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    Status.BAD_USAGE: ValueError,
    Status.BAD_INPUT: ValueError,
    Status.NO_MEMORY: MemoryError,
    Status.MODEL_FAILED: ModelFailed,
}


class CError(Structure):
    _fields_ = [("message", ctypes.c_char * 2048)]


class CFinding(Structure):
    _fields_ = [
        ("key", c_char_p),
        ("event", c_int64),
        ("line", c_int64),
        ("reason", c_char_p),
        ("open", c_uint32),
        ("crashed", c_uint32),
        ("sentence", c_char_p),
        ("file", c_char_p),
        ("sentence_event", c_int64),
        ("sentence_line", c_int64),
        ("sentence_file", c_char_p),
        ("hints", c_void_p),
        ("hint_count", c_size_t),
        ("limit", c_char_p),
    ]


class CResult(Structure):
    _fields_ = [
        ("history", c_char_p),
        ("verdict", c_int),
        ("operations", c_uint64),
        ("objects", c_uint64),
        ("invalid", POINTER(POINTER(CFinding))),
        ("invalid_count", c_size_t),
        ("unknown", POINTER(POINTER(CFinding))),
        ("unknown_count", c_size_t),
        ("warnings", POINTER(c_char_p)),
        ("warning_count", c_size_t),
        ("error_message", c_char_p),
        ("error_line", c_int64),
        ("seconds", c_double),
        ("json", c_void_p),
        ("json_length", c_size_t),
        ("model", c_char_p),
        ("trace", c_char_p),
    ]


class CIntervals(Structure):
    _fields_ = [
        ("count", c_size_t),
        *(
            (array, c_void_p)
            for array in ("f", "call", "returned", "completion", "input", "output", "key", "producer")
        ),
        ("process", c_void_p),
        ("history", c_void_p),
    ]


class COperation(Structure):
    _fields_ = [
        ("values", c_void_p),
        ("f", c_char_p),
        ("input", c_uint32),
        ("output", c_uint32),
        ("crashed", c_bool),
        ("number", c_uint32),
    ]


OnResult = CFUNCTYPE(c_bool, c_void_p, POINTER(CResult))
OnProgress = CFUNCTYPE(c_bool, c_void_p, c_void_p)
Step = CFUNCTYPE(c_bool, c_void_p, c_uint32, POINTER(COperation), c_void_p)
OnlyReads = CFUNCTYPE(c_bool, c_void_p, POINTER(COperation))
KeyOf = CFUNCTYPE(c_uint32, c_void_p, POINTER(COperation))
DescribeState = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p, c_size_t)
DescribeOperation = CFUNCTYPE(None, c_void_p, POINTER(COperation), c_void_p, c_size_t)


class CListener(Structure):
    _fields_ = [("context", c_void_p), ("result", OnResult), ("progress", OnProgress), ("skip", c_void_p)]


class CModel(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("context", c_void_p),
        ("initial", c_uint32),
        ("step", Step),
        ("only_reads", OnlyReads),
        ("key", KeyOf),
        ("describe_state", DescribeState),
        ("describe_operation", DescribeOperation),
    ]


# Each function's result and then its arguments. Every pointer but a string is a c_void_p.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "options_new": (c_void_p,),
    "options_free": (None, c_void_p),
    "options_set": (c_int, c_void_p, c_char_p, c_char_p, c_void_p),
    "checker_new": (c_int, c_void_p, c_void_p, c_void_p),
    "checker_for_model": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
    "checker_free": (None, c_void_p),
    "cancel": (None, c_void_p),
    "check_paths": (c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_void_p),
    "check_batch": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
    "batch_new": (c_void_p,),
    "batch_free": (None, c_void_p),
    "keyword": (c_uint32, c_void_p, c_char_p),
    "edn": (c_uint32, c_void_p, c_char_p),
    "integers": (None, c_void_p, c_void_p, c_size_t, c_void_p),
    "vectors": (None, c_void_p, c_void_p, c_size_t, c_size_t, c_void_p),
    "next_history": (c_int, c_void_p, c_char_p),
    "add_intervals": (c_int, c_void_p, c_void_p),
    "add_json": (c_int, c_void_p, c_void_p, c_char_p, c_char_p, c_size_t),
    "value_kind": (c_int, c_void_p, c_uint32),
    "value_integer": (c_int64, c_void_p, c_uint32),
    "value_text": (c_void_p, c_void_p, c_uint32, c_void_p),
    "value_count": (c_size_t, c_void_p, c_uint32),
    "value_item": (c_uint32, c_void_p, c_uint32, c_size_t),
    "add_successor": (None, c_void_p, c_uint32),
    "explain": (c_int, c_void_p, c_char_p, c_char_p, c_void_p, c_void_p),
    "explain_batch": (c_int, c_void_p, c_void_p, c_char_p, c_void_p, c_void_p),
    "explanation_text": (c_char_p, c_void_p, c_int),
    "explanation_free": (None, c_void_p),
}


@functools.cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(PREFIX / "lib/liblinsweep.so"))
    except OSError as error:
        raise Error(
            f"{error}. linsweep needs the OpenCL loader, jansson, libarchive, libcsv, xxHash and zlib. On "
            "Debian: apt-get install ocl-icd-libopencl1 libjansson4 libarchive13 libcsv3 libxxhash0 zlib1g"
        ) from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"linsweep_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def allocated(pointer: int | None) -> int:
    if not pointer:
        raise MemoryError
    return pointer


def decoded(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def call(function: Any, *arguments: object) -> None:
    """Calls a function that ends in a linsweep_error, and raises if it fails."""
    error = CError()
    status = function(*arguments, ctypes.byref(error))
    if status != Status.OK:
        raise _EXCEPTIONS.get(status, Error)(decoded(error.message))
