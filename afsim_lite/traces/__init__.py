"""Reads traces back, and answers questions about them."""
