"""Imports run one way: a package may use those on the lines above its own, and no others."""

import ast

from truepath.sources import PACKAGE

LAYERS = """
    arrays defaults errors limits process quantiles sources spreadsheets threads wording
    catalogue kalman reading
    earth
    tracks
    models
    simulation
    inference
    analysis
    outputs
    run
    studies
    workflow
    __init__
"""
HEIGHT = {name: height for height, line in enumerate(LAYERS.splitlines()) for name in line.split()}


def packages_used_by(module):
    """Late imports count, and so do those made only for types."""
    for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + alias.name for alias in node.names)
            yield from (f"{name}.__init__".split(".")[1] for name in names if name.startswith("truepath"))


def test_no_package_imports_one_beside_or_after_it():
    backwards = []
    for module in PACKAGE.rglob("*.py"):
        own = module.relative_to(PACKAGE).parts[0].removesuffix(".py")
        others = set(packages_used_by(module)) - {own}
        backwards += [f"{module} imports {other}" for other in others if HEIGHT[other] >= HEIGHT[own]]
    assert not backwards
