"""Finds the language that a site names for a code block."""

import re
from functools import cache
from itertools import chain, islice

from lxml.html import HtmlElement

from extractor.dom import tree

# Only for a bare class or `lang`, which may as well be about something else.
_NAMES = """
apache asm awk bash bat c c++ clojure cmake console cpp cs csharp css dart diff
dockerfile elixir erlang fortran go graphql groovy haskell html http ini java
javascript js json jsp jsx julia kotlin latex lisp lua make makefile markdown
matlab mermaid nginx objc ocaml perl php powershell properties protobuf py
pycon python r rb rst ruby rust scala scheme scss sh shell sql swift tcl tex
toml ts tsx typescript vb xml yaml yml zsh
"""
_KNOWN = frozenset(_NAMES.split())
_RENAMED = {"nohighlight": "text", "math": "tex"}
# Obsidian's plugins run the fences that bear their names. So a name stands
# only if it is known as a mere language: to Pygments, or from this list.
_MORE_NAMES = """
apex astro bicep cjs cshtml csv dotenv ejs env gitignore gradle hbs json5 jsonc
julia-repl log markup mdx mermaid mjs mysql output pgsql plain
plaintext plantuml plsql prisma razor regex sh-session shellscript
shellsession svelte svg terminal txt vba xaml xhtml
"""
_ON_WRAPPER = re.compile(
    r"(?:^|\s)(?:language-|mw-highlight-lang-"
    r"|highlight-(?:source-|text-(?=\w))?)([\w+#.-]+)"
)
_ON_CODE = re.compile(
    r"(?:^|\s)(?:language-|lang-|src-|sh_|brush:\s*"
    r"|sourceCode (?:numberSource )?|code (?=\S+ literal-block))([\w+#.-]+)"
)
_IN_STYLE = re.compile(r"mc-code-lang: *([\w+#.-]+)")
_STYLES = re.compile(r"lines?|wrap(per)?|container|block|code|rouge|table")
_GUESSED = re.compile(r"\bhljs (language-)?[\w+#-]+$")
_NAMED_WRAPPERS = (
    "highlight syntaxhighlighter codehilite geshi example".split()
)
_WRAPPERS = 7
_NO_NAME = re.compile("|default|none|undefined|auto|unknown|guess|fallback")
_ATTRIBUTES = ("data-lang", "data-language", "data-code-language")


def language_of(pre: HtmlElement) -> str:
    # Some highlighters wrap one block in another.
    inner = next(pre.iterchildren("pre"), pre)
    own = map(_own_language, (*inner.findall("code")[:1], pre))
    around = map(_wrapper_language, islice(pre.iterancestors(), _WRAPPERS))
    name = next(filter(None, chain(own, around)), "").lower()
    name = _RENAMED.get(name, name)
    if name.startswith("diff-"):
        return "diff"
    if _NO_NAME.fullmatch(name):
        return ""
    return name if name in _KNOWN or name in _harmless() else f"text-{name}"


@cache
def _harmless() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    lexers = get_all_lexers(plugins=False)
    aliases = (name for _, names, *_ in lexers for name in names)
    return frozenset((*aliases, *_MORE_NAMES.split()))


def _own_language(element: HtmlElement) -> str:
    classes = tree.attribute(element, "data-syntaxhighlighter-params", "class")
    # highlight.js appends its guess, which the page as served does not have.
    if element.get("data-highlighted") or "language-" not in classes:
        classes = _GUESSED.sub("", classes)
    if named := _ON_CODE.search(classes) or _ON_WRAPPER.search(classes):
        return named[1]
    if named := _IN_STYLE.search(element.get("style", "")):
        return named[1]
    bare = [*classes.lower().split(), element.get("lang", "").lower()]
    return _plain_name(element, bare)


def _plain_name(element: HtmlElement, words: list[str]) -> str:
    """The language in an attribute, or else the first word that names one."""
    known = (word for word in words if word in _KNOWN)
    return tree.attribute(element, *_ATTRIBUTES) or next(known, "")


def _wrapper_language(outer: HtmlElement) -> str:
    if named := _IN_STYLE.search(outer.get("style", "")):
        return named[1]
    classes = outer.get("class", "")
    for name in _ON_WRAPPER.findall(classes):
        if not _STYLES.fullmatch(name):
            return str(name)
    if tree.has_class(outer, *_NAMED_WRAPPERS):
        return _plain_name(outer, classes.split())
    return ""
