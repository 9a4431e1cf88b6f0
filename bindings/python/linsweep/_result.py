"""Verdicts, and their explanations."""

import dataclasses
import html
import json
from collections.abc import Callable
from typing import Any, Literal

from ._job import Job
from ._library import Rendering, decoded
from ._session import InMemory
from ._values import Edn

Verdict = Literal["valid", "invalid", "unknown", "error"]
_VERDICTS: tuple[Verdict, ...] = ("valid", "invalid", "unknown", "error")


@dataclasses.dataclass(frozen=True, slots=True)
class Finding:
    """An object that is invalid, or that was not decided."""

    key: Edn | None
    event: int | None  # the index of the record by which it had gone wrong, or that the search reached
    line: int | None = None  # for a history in a file
    file: str | None = None  # under merge=True
    reason: str | None = None  # why it is unknown: "timeout", "memory" or "limit"
    limit: str | None = None  # which limit, in words


class Result:
    """A history's verdict. A result is true only if the history is valid."""

    def __init__(
        self, c_result: Any, job: Job, source: Callable[[], str | InMemory], has_lines: bool
    ) -> None:
        self.history: str = decoded(c_result.history)
        self.verdict: Verdict = _VERDICTS[c_result.verdict]
        self.operations: int = c_result.operations
        self.objects: int = c_result.objects
        self.invalid = _findings(c_result.invalid, c_result.invalid_count, job, has_lines)
        self.unknown = _findings(c_result.unknown, c_result.unknown_count, job, has_lines)
        self.warnings: list[str] = [decoded(c_result.warnings[i]) for i in range(c_result.warning_count)]
        self.error: str | None = _error(c_result, has_lines) if self.verdict == "error" else None
        self.model: str | None = _text(c_result.model)  # the one that model="auto" chose
        self.trace: str | None = _text(c_result.trace)  # under trace=True: the steps of a .cl model
        self._job, self._source = job, source
        self._explained: dict[Rendering, str] | None = None

    def __bool__(self) -> bool:
        return self.verdict == "valid" and not (self._job.settings.is_strict and self.warnings)

    def __repr__(self) -> str:
        places = [
            ("" if finding.key is None else f"key {finding.key} ")
            + (f"is undecided ({finding.limit or finding.reason})" if finding.reason else "fails")
            + ("" if finding.event is None else f" at event {finding.event}")
            for finding in (self.invalid + self.unknown)[:3]
        ]
        summary = self.error or ", ".join(
            [f"{self.operations} operation{'s' * (self.operations != 1)}", *places]
        )
        return f"<{self.verdict} {self.history}: {'; '.join([summary, *self.warnings])}>"

    def explain(self, key: Any = ...) -> str:
        """Why the history fails, or the order in which it passes. By default, for the first failing key."""
        return self._job.with_shown_keys(self._rendering(Rendering.TEXT, key))

    def html(self, key: Any = ...) -> str:
        """The same as a self-contained page, with a timeline."""
        return self._job.with_shown_keys(self._rendering(Rendering.HTML, key), html.escape)

    def counterexample(self, key: Any = ...) -> list[int]:
        """The indices of a few operations that fail on their own; for events, of their invocations."""
        found = json.loads(self._rendering(Rendering.JSON, key)).get("counterexample")
        return list(found["operations"]) if found else []

    def _rendering(self, form: Rendering, key: Any) -> str:
        if key is not ...:
            return self._job.explain(self._source(), key)[form]
        self._explained = self._explained or self._job.explain(self._source(), key)
        return self._explained[form]

    def _repr_html_(self) -> str:
        """The frame keeps the page's style out of the notebook."""
        summary = f"<pre>{html.escape(repr(self))}</pre>"
        if self.verdict != "invalid":
            return summary
        style = "width: 100%; height: 40em; border: 0"
        page = html.escape(self.html())
        return f'{summary}<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def _text(text: bytes | None) -> str | None:
    return None if text is None else decoded(text)


def _findings(pointers: Any, count: int, job: Job, has_lines: bool) -> list[Finding]:
    return [
        Finding(
            key=None if finding.key is None else job.shown_key(decoded(finding.key)),
            event=finding.event if finding.event >= 0 else None,
            line=finding.line if has_lines and finding.line > 0 else None,
            file=_text(finding.file),
            reason=_text(finding.reason),
            limit=_text(finding.limit),
        )
        for finding in (pointers[i][0] for i in range(count))
    ]


def _error(c_result: Any, has_lines: bool) -> str:
    """Records in memory are all on one line, where the library numbers each but the first."""
    message = decoded(c_result.error_message)
    if c_result.error_line < 0 or (not has_lines and message.startswith("event ")):
        return message
    return f"line {c_result.error_line}: {message}" if has_lines else f"event 0: {message}"
