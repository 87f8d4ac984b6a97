import ast
from pathlib import Path


def test_scripts_import_only_what_the_package_has():
    """Most need PyTorch or the corpora, so no other test runs them."""
    root = Path(__file__).parents[1]
    statements = {
        ast.unparse(node)
        for path in (*root.glob("training/**/*.py"), *root.glob("benchmarks/*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sensegraph")
    }
    assert len(statements) > 20
    exec("\n".join(statements), {})
