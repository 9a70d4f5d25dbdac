"""Exhaustive search: a claim on every small graph and every choice of sides."""

from symtrek.search.sweep.report import SweepReport
from symtrek.search.sweep.run import sweep

__all__ = ["SweepReport", "sweep"]
