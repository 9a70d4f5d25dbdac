"""The combinatorial route: treks, systems and separators. It never looks at a determinant."""
