"""Refusing a bad option in the same words everywhere."""

from __future__ import annotations

from numbers import Integral

from symtrek.errors import QueryError


def check_whole_number(name: str, value: object, least: int, most: int | None = None) -> None:
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        allowed = f", {least} or more" if most is None else f" from {least} to {most:,}"
        raise QueryError(f"{name} must be a whole number{allowed}, got {value!r}")
