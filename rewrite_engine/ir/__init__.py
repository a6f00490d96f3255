"""The in-memory IR: types, attributes, ops, their graph, and the rewriter that changes them."""
