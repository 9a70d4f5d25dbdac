"""Exact polynomials in the model's parameters: arithmetic only, with no knowledge of any graph."""
