"""LaTeX, pictures and scripts for other algebra systems."""
