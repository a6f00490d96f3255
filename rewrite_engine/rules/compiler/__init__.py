"""From rule files to Python: imports, checks, decision trees and code. A cached rule set needs none of it."""
