"""check and check_many."""

import contextlib
import functools
import itertools
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn, Unpack

from ._job import Job, JsonHistory
from ._model import Model
from ._result import Result
from ._session import InMemory, Session
from ._settings import Options, Settings

Path = str | os.PathLike[str]
Records = Iterable[Mapping[str, Any]]
Arrays = Mapping[str, Any]  # or a structured array, or a data frame
_Results = Generator[Result, None, None]

_HISTORIES_AT_ONCE = 4096
_BYTES_AT_ONCE = 1 << 23


class Results(Iterator[Result]):
    """Results in input order. Histories are checked as these are taken."""

    def __init__(self, results: Iterator[Result]) -> None:
        self._results = results

    def __next__(self) -> Result:
        return next(self._results)

    def __bool__(self) -> NoReturn:
        raise TypeError("no history is checked until its result is taken; use all(check_many(...))")


class Checker:
    """A model with its options. It keeps its device and compiled kernels from call to call."""

    def __init__(self, model: Path | Model = "register", **options: Unpack[Options]) -> None:
        self._settings = Settings(model, options)
        # A session for a Model remembers every state and step, so none is used twice.
        self._reuses_sessions = not isinstance(model, Model)
        self._idle = [Job(self._settings).new_session()] if self._reuses_sessions else []

    def check(self, history: Records | Arrays | Path) -> Result:
        """Checks one history: dicts with the fields of the JSON format, arrays, or a file."""
        is_records = not (_is_path(history) or _is_arrays(history))
        results = self._check_each([history], lambda _: "history") if is_records else self._check_all(history)
        with contextlib.closing(results):
            first_two = list(itertools.islice(results, 2))
        if len(first_two) != 1:
            raise ValueError("check takes exactly one history; use check_many")
        return first_two[0]

    def check_many(self, histories: Iterable[Records | Path] | Arrays | Path) -> Results:
        """Checks an iterable of histories, arrays that hold many, or a folder, stream, archive or pack."""
        return Results(self._check_all(histories))

    def _check_all(self, histories: Any) -> _Results:
        if _is_path(histories):
            return self._check_path(os.fspath(histories))
        return self._check_arrays(histories) if _is_arrays(histories) else self._check_each(histories, str)

    def _check_each(self, histories: Iterable[Any], name_of: Callable[[int], str]) -> _Results:
        job, chunk, size = Job(self._settings), [], 0
        for index, history in enumerate(histories):
            if _is_arrays(history):
                raise TypeError(
                    f"history {index} must be a list of dicts or a path, not {type(history).__name__}"
                )
            if not _is_path(history):
                chunk.append(JsonHistory(name_of(index), job.codec.records(history)))
                size += len(chunk[-1].text)
            if chunk and (_is_path(history) or len(chunk) == _HISTORIES_AT_ONCE or size > _BYTES_AT_ONCE):
                yield from self._check_json(job, chunk)
                job, chunk, size = Job(self._settings), [], 0
            if _is_path(history):
                yield from self._check_path(os.fspath(history))
        if chunk:
            yield from self._check_json(job, chunk)

    def _check_json(self, job: Job, chunk: list[JsonHistory]) -> _Results:
        sources = (lambda history=history: history for history in chunk)
        return self._check_in_memory(job, chunk, sources)

    def _check_arrays(self, arrays: Any) -> _Results:
        from . import _arrays  # NumPy is needed only here

        for columns, starts, names in _arrays.chunks(arrays):
            job = Job(self._settings)
            chunk = _arrays.ArrayHistories(columns, starts, names, job.codec)
            sources = (functools.partial(chunk.only, index) for index in range(len(names)))
            yield from self._check_in_memory(job, [chunk], sources)

    def _check_in_memory(
        self, job: Job, chunk: Sequence[InMemory], sources: Iterator[Callable[[], InMemory]]
    ) -> _Results:
        with self._session(job) as session:
            yield from session.check(
                chunk, lambda result: Result(result, job, next(sources), has_lines=False)
            )
        if next(sources, None):
            raise RuntimeError("linsweep gave no result for a history")

    def _check_path(self, path: str) -> _Results:
        def read(result: Any) -> Result:
            name = os.fsdecode(result.history)
            is_packed = (
                os.path.isfile(path) and name != path and not name.startswith((path + "#", path + "/"))
            )
            return Result(result, job, lambda: f"{path}#{name}" if is_packed else name, has_lines=True)

        job = Job(self._settings)
        with self._session(job) as session:
            yield from session.check(path, read)

    @contextlib.contextmanager
    def _session(self, job: Job) -> Iterator[Session]:
        """Calls that overlap, from threads or from a loop over results, each get their own."""
        try:
            session = self._idle.pop()
        except IndexError:
            session = job.new_session()
        yield session
        if self._reuses_sessions:
            self._idle.append(session)


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_arrays(source: object) -> bool:
    return hasattr(source, "keys") or bool(getattr(getattr(source, "dtype", None), "names", None))


def check(
    history: Records | Arrays | Path, model: Path | Model = "register", **options: Unpack[Options]
) -> Result:
    """Checks one history. `model` is a built-in model's name, a .cl file, or a Model."""
    return Checker(model, **options).check(history)


def check_many(
    histories: Iterable[Records | Path] | Arrays | Path,
    model: Path | Model = "register",
    **options: Unpack[Options],
) -> Results:
    """Checks many histories, in batches and in bounded memory, as their results are taken."""
    return Checker(model, **options).check_many(histories)
