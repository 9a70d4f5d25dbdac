"""The boundary with SymPy."""

from __future__ import annotations

from collections.abc import Callable
from functools import cmp_to_key, reduce
from typing import Any

import sympy

from symtrek.errors import QueryError
from symtrek.limits import Budget
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial


def to_sympy(polynomial: Polynomial) -> sympy.Expr:
    """SymPy sorts the arguments of every sum and product, slowly. Ranking each factor once spares it that."""
    terms = list(polynomial.terms())
    factors: dict[Any, sympy.Expr] = {c: sympy.Rational(c.numerator, c.denominator) for c, _ in terms}
    factors |= {
        power: power[0].to_sympy() ** power[1] for power in {p for _, powers in terms for p in powers}
    }
    ranked = sorted(factors, key=cmp_to_key(lambda a, b: factors[a].compare(factors[b])))
    rank = {key: i for i, key in enumerate(ranked)}
    by_rank = [factors[key] for key in ranked]
    products = [
        ([] if coefficient == 1 else [rank[coefficient]]) + sorted(map(rank.__getitem__, powers))
        for coefficient, powers in terms
    ]
    products.sort(key=lambda ranks: (len(ranks), ranks))
    return sympy.Add(*(sympy.Mul(*map(by_rank.__getitem__, ranks), evaluate=False) for ranks in products))


def from_sympy(
    expression: sympy.Expr,
    leaf: Callable[[sympy.Expr], Polynomial] = lambda symbol: Polynomial.product(
        [Parameter.from_symbol(symbol)]
    ),
    budget: Budget | None = None,
) -> Polynomial:
    """Expand sums, products and whole powers exactly; `leaf` gives the value of everything else."""
    if expression.is_Rational:
        return Polynomial.of(expression)
    if expression.is_Float:
        raise QueryError(f"coefficients must be exact, got {expression}; write a fraction")
    if expression.is_Pow:
        return from_sympy(expression.base, leaf, budget).power(expression.exp, budget)
    if not (expression.is_Add or expression.is_Mul):
        return leaf(expression)
    parts = [from_sympy(argument, leaf, budget) for argument in expression.args]
    return (
        Polynomial.sum(parts, budget) if expression.is_Add else reduce(lambda a, b: a.times(b, budget), parts)
    )
