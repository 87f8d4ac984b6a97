"""Finding the stretches of prose that are written for a machine, whose words have no sense."""

import re

_CODE = re.compile(
    r"""
      ```.*?``` | (?<![`\w])`[^`\s](?:[^`\n]{0,200}[^`\s])?`(?!\w)
    | </?[A-Za-z][\w:-]*(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+)|\s+[a-z-]+(?=\s*/?>))*\s*/?>
    | &\#?\w+;
    | (?<![\w/.\\-])(?:
        [@$][A-Za-z_][\w.]*                             # a handle or a variable
      | --[a-z][\w-]*(?<=\w)(?:=\S+)?                   # an option
      | (?:~|\.{1,2})?/\.?\w[\w./*-]* | (?:[A-Za-z]:)?[\w.-]*\\\w[\w.\\-]*
      | (?:[\w.-]+/)+[\w*-]*\.[a-z]\w+ | (?:[\w.-]+/){2,}(?!\w)
      | [\w-]{2,}(?:(?:\.|::)[a-z_]\w+)+(?!\.\w) | \w+\(\) | \w*[^\W_]_+[^\W_]\w*(?<!_) | __\w+__
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_SIGNS = re.compile(r"[`<&@$/\\_]|--[a-z]|\w(?:\.[a-z_]|::|\(\))")


def code_spans(text: str) -> list[tuple[int, int]]:
    """Inline code, HTML tags, handles, options, paths, file names and identifiers."""
    return [found.span() for found in _CODE.finditer(text)] if _SIGNS.search(text) else []
