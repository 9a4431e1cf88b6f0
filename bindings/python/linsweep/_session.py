"""One of the library's checkers, and the calls on it.

Python handles a signal only on its main thread, and only between bytecodes. So each call runs on a thread of
its own while the caller waits, and Ctrl-C cancels it.
"""

import contextlib
import ctypes
import os
import queue
import threading
import weakref
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from ._callbacks import Callbacks
from ._library import (
    CListener,
    Error,
    ModelFailed,
    OnProgress,
    OnResult,
    Rendering,
    allocated,
    call,
    decoded,
    library,
)
from ._settings import Settings

T = TypeVar("T")

_RESULTS_AT_ONCE = 1024
_MOST_WAITING = 4  # lists of results that the caller has not taken
_SECONDS_BETWEEN_SIGNALS = 0.1
_SECONDS_TO_STOP = 2  # a step or a driver that never returns must not hold up Ctrl-C


class InMemory(Protocol):
    """One history or many."""

    def add_to(self, batch: int, options: int) -> None: ...


def _free_with(owner: object, free: Any, pointer: int | None) -> int:
    """Not at exit, when an abandoned call may still be using it."""
    weakref.finalize(owner, free, allocated(pointer)).atexit = False
    return allocated(pointer)


def _next_of(inbox: queue.Queue[T]) -> T:
    """A signal does not end the wait if it comes just before, or goes to another thread."""
    while True:
        with contextlib.suppress(queue.Empty):
            return inbox.get(timeout=_SECONDS_BETWEEN_SIGNALS)


def _c_string(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} has a NUL")
    return os.fsencode(text)


class Session:
    """It serves one call at a time, and no more after one that did not end well."""

    def __init__(self, settings: Settings, callbacks: Callbacks | None) -> None:
        c = library()
        self._callbacks = callbacks
        self._options = _free_with(self, c.linsweep_options_free, c.linsweep_options_new())
        for name, value in settings.texts:
            call(c.linsweep_options_set, self._options, name.encode(), _c_string(value))
        made = ctypes.c_void_p()
        if callbacks:
            call(
                c.linsweep_checker_for_model,
                self._options,
                ctypes.byref(callbacks.c_model),
                ctypes.byref(made),
            )
        else:
            call(c.linsweep_checker_new, self._options, ctypes.byref(made))
        self._checker = _free_with(self, c.linsweep_checker_free, made.value)

    def check(self, source: str | Sequence[InMemory], read: Callable[[Any], T]) -> Generator[T, None, None]:
        """Yields what `read` makes of each linsweep_result. A string is a path."""
        return self._on_thread(lambda send: self._check(source, read, send))

    def explain(self, source: str | InMemory, key: str | None) -> dict[Rendering, str]:
        def work(send: Callable[[list[dict[Rendering, str]]], None]) -> None:
            send([self._explain(source, key)])

        (renderings,) = self._on_thread(work)
        return renderings

    def _on_thread(self, work: Callable[[Callable[[list[T]], None]], None]) -> Generator[T, None, None]:
        inbox: queue.Queue[list[T] | BaseException | None] = queue.Queue(_MOST_WAITING)
        is_abandoned = False

        def send(message: list[T] | BaseException | None) -> None:
            if not is_abandoned:
                inbox.put(message)

        def run() -> None:
            try:
                work(send)
            except BaseException as error:
                send(error)
            else:
                send(None)

        thread = threading.Thread(target=run, name="linsweep", daemon=True)
        try:
            thread.start()
            while (message := _next_of(inbox)) is not None:
                if isinstance(message, BaseException):
                    raise message
                yield from message
        except BaseException:
            is_abandoned = True
            library().linsweep_cancel(self._checker)
            with contextlib.suppress(queue.Empty):
                inbox.get_nowait()  # makes room for a `put` that is waiting
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(_SECONDS_TO_STOP)
            raise

    def _call(self, function: Any, *arguments: object) -> None:
        """Raises the model's exception in place of the library's report of it."""
        failure: BaseException | None = None
        try:
            call(function, self._checker, *arguments)
        except Error as error:
            failure = error
        if callbacks := self._callbacks:
            if isinstance(failure, ModelFailed) and callbacks.step_error is not None:
                raise callbacks.step_error
            if callbacks.other_error is not None:
                raise callbacks.other_error
        if failure:
            raise failure

    @contextlib.contextmanager
    def _batch(self, histories: Sequence[InMemory]) -> Iterator[int]:
        batch = allocated(library().linsweep_batch_new())
        try:
            for history in histories:
                history.add_to(batch, self._options)
            yield batch
        finally:
            library().linsweep_batch_free(batch)

    def _check(
        self, source: str | Sequence[InMemory], read: Callable[[Any], T], send: Callable[[list[T]], None]
    ) -> None:
        results: list[T] = []
        errors: list[BaseException] = []

        def flush(*_: object) -> bool:
            if errors or (self._callbacks and self._callbacks.other_error is not None):
                return False
            if results:
                send(results.copy())
                results.clear()
            return True

        def on_result(_context: None, result: Any) -> bool:
            try:
                results.append(read(result[0]))
            except BaseException as error:
                errors.append(error)
            return (len(results) < _RESULTS_AT_ONCE and not errors) or flush()

        listener = ctypes.byref(CListener(result=OnResult(on_result), progress=OnProgress(flush)))
        try:
            if isinstance(source, str):
                paths = ctypes.byref(ctypes.c_char_p(_c_string(source)))
                self._call(library().linsweep_check_paths, paths, 1, listener)
            else:
                with self._batch(source) as batch:
                    self._call(library().linsweep_check_batch, batch, listener)
        finally:
            if errors:
                raise errors[0]
        flush()

    def _explain(self, source: str | InMemory, key: str | None) -> dict[Rendering, str]:
        c = library()
        made = ctypes.c_void_p()
        c_key = None if key is None else _c_string(key)
        try:
            if isinstance(source, str):
                self._call(c.linsweep_explain, _c_string(source), c_key, ctypes.byref(made))
            else:
                with self._batch([source]) as batch:
                    self._call(c.linsweep_explain_batch, batch, c_key, ctypes.byref(made))
            return {form: decoded(c.linsweep_explanation_text(made, form) or b"") for form in Rendering}
        finally:
            c.linsweep_explanation_free(made)
