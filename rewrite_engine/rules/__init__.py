"""From rule files to matchers: checking, compiling and the functions rules call."""
