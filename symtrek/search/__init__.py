"""Searches over many minors or many graphs."""
