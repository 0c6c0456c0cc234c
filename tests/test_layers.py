"""Imports flow one way."""

import ast

import pytest
from support import ROOT

# A module may import from its own package, and from any that stands on an earlier line.
LAYERS = """
    limits bundled interrupts stacks
    text
    syntax kernel
    models
    scripts
    builder
    output views dis
    traces
    reports
    run_files
    api
    studies
    reference
    editor
    cli
    __main__ __init__
"""
RANK = {name: rank for rank, line in enumerate(LAYERS.splitlines()) for name in line.split()}
PACKAGE = ROOT / "afsim_lite"


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize(
    "layer", sorted(path.stem for path in PACKAGE.iterdir() if path.stem in RANK)
)
def test_a_layer_imports_only_earlier_ones(layer):
    files = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in files
        if path.name != "__main__.py"  # an entry point stands above everything
        for name in imported_by(path)
        if name.startswith("afsim_lite.")
        and (other := name.split(".")[1]) != layer
        and RANK.get(other, 0) >= RANK[layer]
    ] == []


def test_every_package_has_a_layer():
    assert {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    } <= set(RANK)
