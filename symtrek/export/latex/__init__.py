"""Results as LaTeX.

`blocks` turns a value into formulas and prose, written in a `notation` with marks where lines may break
(`breaks`), and `layout` sets those out. A fragment needs only amsmath.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from symtrek.export.latex.render import latex as latex

# A picture needs only `names`, and should not wait for the algebra.
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"render": ["latex"]})
