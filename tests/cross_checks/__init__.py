"""Each answer of symtrek, computed a second time in the plainest way. `differential.py` runs these checks.

They use symtrek only as a user would. A check is a function of a `Case`, from which it draws its question.
"""
