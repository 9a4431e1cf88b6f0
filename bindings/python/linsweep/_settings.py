"""A model and its options, as the library takes them."""

import os
from collections.abc import Mapping, Set
from typing import Any, Literal, TypedDict

from ._model import Model
from ._snapshot import Snapshot
from ._values import Codec, Edn, ExactCodec, edn


class Options(TypedDict, total=False):
    """The command line's options. None is the default, except that an `initial` of None is nil."""

    condition: str | None
    initial: Any
    keys: Literal["auto", "none", "tuple", "field"] | None
    nil_reads: Literal["any", "exact"] | None
    failed_cas: Literal["ignore", "observe"] | None
    field: Mapping[str, str] | None
    format: str | None
    merge: bool | None
    shard: str | None
    device: str | int | None
    timeout: float | None
    memory: str | int | None
    jobs: int | None
    verify: bool | None
    trace: bool | None
    strict: bool | None
    tune: str | None


class Settings:
    def __init__(self, model: str | os.PathLike[str] | Model, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"linsweep has no option {min(unknown)!r}")
        self.model = model if isinstance(model, Model) else os.fspath(model)
        self.is_strict = bool(options.get("strict"))
        self._fields = dict(options.get("field") or {})
        self._has_tuples = options.get("keys") == "tuple"
        self._initial = Snapshot(options["initial"]) if "initial" in options else None
        self.texts = [
            (name.replace("_", "-"), str(value).lower() if isinstance(value, bool) else str(value))
            for name, value in options.items()
            if value is not None and name not in ("initial", "field", "strict")
        ]
        self.texts += [("field", f"{name}={path}") for name, path in self._fields.items()]
        if isinstance(self.model, str):
            self.texts.append(("model", self.model))
        if self._initial:
            self.texts.append(("initial", self._initial_text(Codec({}), self._initial.copy())))

    def new_codec(self) -> Codec:
        if isinstance(self.model, Model):
            return ExactCodec(self._fields, self._has_tuples)
        codec = Codec(self._fields)
        if self._initial:  # encoded first, its parts get the labels that they have in `texts`
            self._initial_text(codec, self._initial.copy())
        return codec

    def _initial_text(self, codec: Codec, initial: Any) -> str:
        """A register starts as one value. Other models start with a set's items, or a dict's keys."""
        if isinstance(initial, Edn):
            return initial
        if self.model in ("register", "cas-register") or not isinstance(initial, Set | Mapping):
            return edn(codec.plain(initial))
        if isinstance(initial, Set):
            return "#{" + " ".join(map(edn, codec.plain(initial))) + "}"
        return "{" + " ".join(edn(codec.plain(part)) for pair in initial.items() for part in pair) + "}"
