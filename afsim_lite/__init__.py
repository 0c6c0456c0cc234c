"""Validates and runs AFSIM-style scenario files, and explains what happened."""

__version__ = "0.1.0"
