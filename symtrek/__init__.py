"""A symbolic verifier for multi-trek separation in linear structural equation models.

Each public name is imported on first use, so `import symtrek` loads nothing heavy. They are listed once, in
the stub file beside this one, which type checkers and editors read too.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
