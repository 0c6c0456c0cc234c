"""Platforms and their parts. Each model stands beside its frozen settings."""
