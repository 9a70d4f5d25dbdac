"""The immutable mixed graph, and one reader for each file format."""
