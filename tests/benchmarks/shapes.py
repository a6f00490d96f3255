"""Inputs of awkward shapes, each of about `n` ops, with rules that rewrite them."""

RULES = """
rule add_zero: arith.addi($x, const(0)) => $x
rule merge_xors: arith.xori(arith.xori($x, const($a)), const($b)) => arith.xori($x, const(bit_xor($a, $b)))
rule lonely: arith.subi($x, $c @ const(_)) where has_one_use($c) => $x
"""


def function(lines, results=("%v0",)):
    types = ", ".join(["i32"] * len(results))
    head = f"func.func @f(%v0: i32) -> ({types}) {{\n%zero = arith.constant 0 : i32\n%five = arith.constant 5 : i32\n"
    return head + "".join(f"{line}\n" for line in lines) + f"return {', '.join(results)} : {types}\n}}\n"


def one_chain(n):
    """Each firing consumes the one before, and the fused location grows to the whole chain."""
    return function((f"%v{i + 1} = arith.xori %v{i}, %five : i32" for i in range(n)), [f"%v{n}"])


def one_constant_for_all(n):
    """Half the users go, and the other half ask how many are left."""
    return function((f"%v{i + 1} = arith.{('addi', 'subi')[i % 2]} %v{i}, %zero : i32" for i in range(n)), [f"%v{n}"])


def dead_chain(n):
    return function(f"%v{i + 1} = arith.muli %v{i}, %five : i32" for i in range(n))


def wide_return(n):
    return function((f"%v{i + 1} = arith.addi %v0, %zero : i32" for i in range(n)), [f"%v{i + 1}" for i in range(n)])


def no_two_lines_alike(n):
    return function((f"%v{i + 1} = arith.muli %v{i}, %five {{a.id = {i}}} : i32" for i in range(n)), [f"%v{n}"])


def many_blocks(n):
    blocks = (
        f"%w{i} = arith.addi %v{i}, %zero : i32\ncf.br ^b{i}(%w{i} : i32)\n^b{i}(%v{i + 1}: i32):"
        for i in range(n // 2)
    )
    return function(blocks, [f"%v{n // 2}"])


def deep_regions(n, depth=100):
    def nest(i):
        opening = "".join(f"%n{i}_{d} = scf.execute_region -> i32 {{\n" for d in range(depth))
        closing = "".join(f"scf.yield %n{i}_{d} : i32\n}}\n" for d in range(depth, 0, -1))
        inside = f"%n{i}_{depth} = arith.addi %v{i}, %zero : i32\n"
        return f"{opening}{inside}{closing}%v{i + 1} = arith.muli %n{i}_0, %five : i32"

    count = max(1, n // (2 * depth))
    return function(map(nest, range(count)), [f"%v{count}"])


SHAPES = [one_chain, one_constant_for_all, dead_chain, wide_return, no_two_lines_alike, many_blocks, deep_regions]
