"""Histories that are checked together, and what is kept so that each can be explained later."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any

from ._callbacks import Callbacks, ComputedKeys
from ._library import Rendering, library
from ._model import Model
from ._session import InMemory, Session
from ._settings import Settings
from ._values import Edn, ExactCodec, edn


@dataclasses.dataclass(frozen=True, slots=True)
class JsonHistory:
    name: str
    text: bytes

    def add_to(self, batch: int, options: int) -> None:
        """If memory runs out, checking the batch says so."""
        library().linsweep_add_json(batch, options, self.name.encode(), self.text, len(self.text))


class Job:
    """What the numbers and labels that the library is given stand for."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.codec = settings.new_codec()
        self._keys = ComputedKeys(self.codec)

    def new_session(self) -> Session:
        model = self.settings.model
        if not isinstance(model, Model):
            return Session(self.settings, None)
        assert isinstance(self.codec, ExactCodec)
        return Session(self.settings, Callbacks(model, self.codec, self._keys))

    def shown_key(self, text: str) -> Edn:
        return Edn(self._keys.texts.get(text, text))

    def explain(self, source: str | InMemory, key: Any) -> dict[Rendering, str]:
        """`key` is a Python value, Edn, or ... for the first key that fails."""
        text = None if key is ... else key if isinstance(key, Edn) else edn(self.codec.plain(key))
        numbers: dict[str | None, str] = {shown: number for number, shown in self._keys.texts.items()}
        return self.new_session().explain(source, numbers.get(text, text))

    def with_shown_keys(self, rendering: str, escape: Callable[[str], str] = str) -> str:
        """Puts back the keys that Model.key returned, where a rendering has their numbers."""
        return re.sub(r"\b\d{10}\b", lambda number: escape(self.shown_key(number[0])), rendering)
