import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import sensegraph

PACKAGE = Path(sensegraph.__file__).parent


def test_imports_point_one_way():
    """Among the package's modules and folders, counting imports inside functions too."""
    parts, needs = {path.stem for path in PACKAGE.iterdir()}, defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("sensegraph"):
                names = node.module.split(".")[1:2] or [each.name for each in node.names]
                needs[part] |= parts.intersection(names) - {part}
    order = list(TopologicalSorter(needs).static_order())  # raises on a cycle
    assert (
        order.index("loaders") < order.index("linking") < order.index("graph") < order.index("cli")
    )


def test_scripts_import_only_what_the_package_has():
    """They need PyTorch or the corpora, so no other test runs them."""
    root = Path(__file__).parents[1]
    statements = {
        ast.unparse(node)
        for path in (*root.glob("training/*.py"), *root.glob("benchmarks/*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sensegraph")
    }
    assert len(statements) > 20
    exec("\n".join(statements), {})
