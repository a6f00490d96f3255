"""The grammar and syntax tree of the rule language."""
