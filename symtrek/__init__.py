"""A symbolic verifier for multi-trek separation in linear structural equation models."""
