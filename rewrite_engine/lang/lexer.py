"""Highlights `.rwr` files in Pygments, which finds this through the package's entry point."""

from pygments import token
from pygments.lexer import RegexLexer

from rewrite_engine.lang.words import HIGHLIGHTS

_TOKENS = {
    "comment.line.documentation": token.String.Doc,
    "comment.line": token.Comment.Single,
    "string.quoted": token.String,
    "variable": token.Name.Variable,
    "entity.name.type": token.Name.Class,
    "keyword.control": token.Keyword,
    "constant.language": token.Keyword.Constant,
    "entity.name.function": token.Name.Function,
    "meta.name": token.Name,
    "constant.numeric": token.Number,
    "keyword.operator": token.Operator,
}


class RwrLexer(RegexLexer):
    name = "rwr"
    aliases = ("rwr",)
    filenames = ("*.rwr",)
    tokens = {  # noqa: RUF012 - Pygments wants a dict here
        "root": [
            *((regex, _TOKENS[scope]) for regex, scope in HIGHLIGHTS),
            (r"\s+", token.Whitespace),
            (r"[][(){},.]", token.Punctuation),
        ]
    }
