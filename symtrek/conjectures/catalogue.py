"""Finding a claim by its id, or in a user's file."""

from __future__ import annotations

import difflib
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from symtrek.conjectures.claim import CYCLIC_CLASSES, Claim
from symtrek.conjectures.opened_files import noting_files
from symtrek.conjectures.user_code import ClaimFolder, briefly, run_user_code
from symtrek.errors import QueryError
from symtrek.files import read_text
from symtrek.paper import criteria, cycles, distributions, examples, expansions

_CORRECTED = "-corrected"


def _claims_in(module: ModuleType) -> dict[str, Claim]:
    return {name: value for name, value in vars(module).items() if isinstance(value, Claim)}


_BY_ID = {
    claim.id: claim
    for module in (distributions, expansions, criteria, examples, cycles)
    for claim in _claims_in(module).values()
}


def paper_claims() -> list[Claim]:
    """The paper's statements in its own order, each followed by its corrected form. None has cycles."""
    denied = {claim.denies.id for claim in _BY_ID.values() if claim.denies}
    claims = [
        claim for claim in _BY_ID.values() if claim.id not in denied and claim.graphs not in CYCLIC_CLASSES
    ]
    return sorted(claims, key=lambda claim: (int(claim.id.split("-")[1]), claim.id))


def correction_of(claim: Claim) -> Claim | None:
    return _BY_ID.get(claim.id + _CORRECTED) if is_from_paper(claim) else None


def is_correction(claim: Claim) -> bool:
    return claim.id.endswith(_CORRECTED) and is_from_paper(claim)


def is_from_paper(claim: Claim) -> bool:
    return _BY_ID.get(claim.id) is claim


def find_claim(claim: Claim | str) -> Claim:
    """Look up one of the paper's statements, or load a claim from a file.

    Parameters
    ----------
    claim : str or Claim
        An id such as "theorem-18", or "file.py:name". That file is run as Python, and can import the modules
        beside it. A `Claim` is returned as it is.

    Returns
    -------
    Claim

    Examples
    --------
    >>> import symtrek as st
    >>> st.find_claim("lemma-2").statement
    'The cumulant tensor of independent variables is diagonal.'
    """
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise QueryError(f"claim must be an id, file.py:name, or a function under @claim, got {claim!r}")
    path, _, name = (claim + ":" if claim.endswith(".py") else claim).rpartition(":")
    if path:
        return _from_file(path, name)
    if claim not in _BY_ID:
        nearest = difflib.get_close_matches(claim.lower(), _BY_ID, n=1, cutoff=0)[0]
        raise QueryError(f"unknown claim {claim}; the nearest id is {nearest}, and one's own is file.py:name")
    return _BY_ID[claim]


def _from_file(path: str, name: str) -> Claim:
    folder = ClaimFolder([str(Path(path).resolve().parent)])
    with folder, noting_files(folder.opened):
        claims = _claims_in(_run(path))
    for variable, claim in claims.items():
        if name in (variable, claim.id) or (not name and len(claims) == 1):
            return claim if is_from_paper(claim) or claim.folder else replace(claim, folder=folder)
    known = f"its claims are {', '.join(claims)}" if claims else "no function there is under @claim"
    raise QueryError(f"{path}:{name} names no claim; {known}")


def _run(path: str) -> ModuleType:
    """The module is not left in `sys.modules`, so that its claims travel to workers by value."""
    source = read_text(path)
    module = ModuleType("symtrek_claims")
    module.__file__ = str(Path(path).resolve())
    sys.modules[module.__name__] = module
    try:
        code = compile(source, path, "exec", dont_inherit=True)
        run_user_code(lambda: exec(code, vars(module)))
    except SyntaxError as error:
        raise QueryError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
        ]
        where = f"{path}, line {lines[-1]}" if lines else path
        if isinstance(error, SystemExit):
            raise QueryError(f"{where}: the file exits as it is loaded, with {briefly(error)}") from error
        raise QueryError(f"{where}: {type(error).__name__}: {error}") from error
    finally:
        sys.modules.pop(module.__name__, None)
    return module
