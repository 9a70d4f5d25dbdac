"""The hook through which Jupyter asks a value for its rich form."""

from __future__ import annotations

from typing import Any


class Displayed:
    """A value that `export.notebook` can show. The import is deferred so that values stay below export."""

    __slots__ = ()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from symtrek.export.notebook import mime_bundle

        return mime_bundle(self)
