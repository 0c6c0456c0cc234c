"""A seeded mutation fuzzer: `python -m fuzz TARGET --minutes 10`, from the top of a clone.

A target is a module with `inputs(random)`, an endless supply of bytes, and `attempt(data)`,
which returns how far an input got, and raises only if the product is at fault.
"""
