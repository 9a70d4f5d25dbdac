"""Pictures of graphs, trek systems and separators.

Graphviz places the vertices (`layout`), `compose` turns the places into plain `shapes`, and one module for
each format writes those out, so that all the formats show the same picture.
"""

from symtrek.export.pictures.drawing import MAX_SIZE, draw, svg, tikz

__all__ = ["MAX_SIZE", "draw", "svg", "tikz"]
