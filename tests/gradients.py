"""How many degrees of freedom some constraints cover, by the definition."""

import math
import random

from flint import nmod_mat

from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values

PRIME = 2**61 - 1


def covered_by(graph, polynomials):
    """The rank of their Jacobian at a point of the model. Each polynomial maps monomials to coefficients."""
    value = ModelAt(Model(graph), PRIME, random_values(random.Random(1), PRIME)).cumulant
    indices = sorted({index for terms in polynomials for monomial in terms for index in monomial})
    column, jacobian = (
        {index: j for j, index in enumerate(indices)},
        nmod_mat(len(polynomials), len(indices), PRIME),
    )
    for row, terms in enumerate(polynomials):
        for monomial, coefficient in terms.items():
            for j, index in enumerate(monomial):
                others = (*monomial[:j], *monomial[j + 1 :])
                jacobian[row, column[index]] += coefficient * math.prod(map(value, others))
    return jacobian.rank()
