"""Checks scripts and compiles them to Python functions; declares the classes they see."""
