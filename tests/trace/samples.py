"""Small runs that the trace tests share."""

from rewrite_engine import engine

RULES = """\
/// Adding zero changes nothing.
rule add_zero: arith.addi($x, const(0)) => $x
rule multiply_by_shifting:
  arith.muli($x, const($c)) : $t
  where $c > 0 and is_power_of_two($c)
  => arith.shli($x, const(log2($c), $t))
rule subtract_self: arith.subi($x, $x) => const(0)
"""
MODULE = """\
func.func @f(%a: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c8 = arith.constant 8 : i32
  %0 = arith.addi %a, %c0 : i32
  %1 = arith.muli %0, %c8 : i32
  %2 = arith.xori %1, %a : i32
  %3 = arith.addi %a, %a : i32
  return %2 : i32
}
"""
CYCLE = """\
rule one: arith.addi($x, $y) => arith.ori($x, $y)
rule two: arith.ori($x, $y) => arith.xori($x, $y)
rule three: arith.xori($x, $y) => arith.addi($x, $y)
"""


def run(module=MODULE, rules=RULES, **options):
    ruleset = engine.parse_rules(rules, name="r.rwr")
    return engine.apply(engine.parse_module(module, name="m.mlir", dialects=ruleset), ruleset, **options)


def chain(length):
    """A function on which RULES fire `length` times."""
    lines = ["func.func @f(%0: i32) -> i32 {", "%c0 = arith.constant 0 : i32", "%c8 = arith.constant 8 : i32"]
    lines += [
        f"%{n + 1} = arith.{'addi' if n % 2 else 'muli'} %{n}, %c{0 if n % 2 else 8} : i32" for n in range(length)
    ]
    return "\n".join([*lines, f"return %{length} : i32", "}"])
