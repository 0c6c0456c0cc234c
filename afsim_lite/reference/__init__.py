"""Describes the language from its declarations, for the manual and the editor."""
