"""Which edge weights the observed cumulants determine, and by what formula.

The work is done at one random point of the model modulo a prime (`setting`), in four stages that `analysis`
joins. `instruments` solves the equations that are linear. `tangent` tells which of the other weights have
finitely many values, `exact_counts` or `counting` counts those values, and `elimination` finds the formulas
that remain.

The point only guides the search. A formula is proved by its derivation from equations that hold on the whole
model, and all that it takes from the point is that some polynomial is not zero.
"""
