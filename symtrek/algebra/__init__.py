"""The algebraic route: tensors, hyperdeterminants and evaluation. It never looks at treks."""
