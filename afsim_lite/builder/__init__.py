"""Syntax trees to a checked, immutable scenario, and that to a fresh simulation per run."""
