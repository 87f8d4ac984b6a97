"""Write docs/reference.md from the signatures and docstrings of sensegraph's public names."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import sensegraph
from sensegraph.core import options

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
# Methods that only the package's own commands call.
INTERNAL = {"Graph.scratch", "Graph.snapshot", "Graph.disambiguator", "Tagger.chunks"}
INTRODUCTION = """# Python reference

Made from the docstrings by `python scripts/reference.py`. [Python](python.md) is the guide. The
examples run after `from sensegraph import *`.
"""


def page() -> str:
    keywords = (options.SpaceKeywords, options.MethodKeywords, options.LinkKeywords)
    public = [*(getattr(sensegraph, name) for name in sensegraph.__all__), *keywords]
    return "\n".join([INTRODUCTION, *(part for each in public for part in _entry(each))])


def _entry(item: type) -> Iterator[str]:
    (node,) = ast.parse(inspect.getsource(item)).body
    if isinstance(node, ast.FunctionDef):
        yield _section(f"## {node.name}", _signature(node.name, node), node)
        return
    methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
    if constructor := methods.get("__init__") or methods.get("__new__"):
        declared = _signature(node.name, constructor).rpartition(" -> ")[0]
    else:
        bases = ", ".join(map(ast.unparse, node.bases))
        fields = [ast.unparse(each) for each in node.body if isinstance(each, ast.AnnAssign)]
        declared = "\n    ".join([f"class {node.name}({bases}){':' * bool(fields)}", *fields])
    yield _section(f"## {node.name}", declared, node)
    if item is sensegraph.Tokens:  # its methods serve the tagger
        return
    for name, method in methods.items():
        title = f"{node.name}.{name}"
        if ast.get_docstring(method) and name[0] != "_" and title not in INTERNAL:
            yield _section(f"### {title}", _signature(name, method), method)


def _signature(name: str, function: ast.FunctionDef) -> str:
    parameters = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(function.args))
    parameters = re.sub(r"(?<=[\w\]])=(?=\S)", " = ", parameters)
    return f"{name}({parameters}) -> {ast.unparse(function.returns)}"


def _section(heading: str, code: str, node: ast.AST) -> str:
    lines = (textwrap.fill(line, 100, subsequent_indent="    ") for line in code.splitlines())
    words, prompt, examples = (ast.get_docstring(node) or "").partition(">>> ")
    shown = f"\n```pycon\n{prompt}{examples}\n\n```\n" if examples else ""
    said = f"\n{words.strip()}\n" if words else ""
    return f"{heading}\n\n```python\n" + "\n".join(lines) + f"\n```\n{said}{shown}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
