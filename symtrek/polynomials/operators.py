"""What polynomials and rational functions share: the derived operators, and living beside SymPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from symtrek.display import Displayed

if TYPE_CHECKING:
    import sympy

    from symtrek.polynomials.polynomial import Factor, Polynomial


class Operators(Displayed, ABC):
    """An exact value, given its sum, its negative, its product and its SymPy form."""

    __slots__ = ()

    _op_priority = 10.005  # SymPy leaves `expression + value` to the value, but not `matrix * value`

    @property
    @abstractmethod
    def numerator(self) -> Polynomial: ...

    @property
    @abstractmethod
    def denominator_factors(self) -> tuple[Factor, ...]: ...

    @abstractmethod
    def __add__(self, other: Any) -> Self: ...

    @abstractmethod
    def __neg__(self) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Self: ...

    @abstractmethod
    def to_sympy(self) -> sympy.Expr: ...

    def __pos__(self) -> Self:
        return self

    def __sub__(self, other: Any) -> Self:
        return self.__add__(-int(other) if isinstance(other, Integral) else -other)  # NumPy's would overflow

    def __rsub__(self, other: Any) -> Self:
        return (-self).__add__(other)

    def __radd__(self, other: Any) -> Self:
        return self.__add__(other)

    def __rmul__(self, other: Any) -> Self:
        return self.__mul__(other)

    @property
    def __sympy__(self) -> None:
        """SymPy looks here before it converts a value, as for `sympy.Matrix`, and is then told how to.

        Its usual hook, `_sympy_`, would also take over `expression == value`, and compare the two as they are
        written, so that x·(y + z) would differ from xy + xz.
        """
        from sympy.core.sympify import _sympy_converter

        _sympy_converter[type(self)] = type(self).to_sympy
