"""The names of new values."""

import re

from tests.support import mlir_opt, rewrite

DOUBLE = "rule double: arith.addi($x, $x) => arith.shli($x, const(1))"


def function(name):
    return f"func.func @{name}(%a: i32) -> i32 {{\n%v = arith.addi %a, %a : i32\nreturn %v : i32\n}}\n"


def outside(name):
    lines = ['%x = "t.make"() : () -> i32', "%x2 = arith.addi %x, %x : i32", '"t.use"(%x2) : (i32) -> ()', ""]
    return "\n".join(lines).replace("%x", f"%{name}")


def fresh(text):
    return re.findall(r"(%r\d+) =", str(rewrite(text, DOUBLE).module))


def test_each_function_counts_from_past_the_names_of_the_file():
    assert fresh(function("f") + function("g")) == ["%r0", "%r0"]
    assert fresh(function("f") + function("g").replace("%v", "%r4")) == ["%r5", "%r5", "%r4"]


def test_a_name_outside_the_functions_is_in_none_of_them():
    text = function("f") + outside("x") + function("g") + outside("y") + function("h")
    assert len(set(fresh(text))) == 5
    assert mlir_opt(str(rewrite(text, DOUBLE).module)).count("arith.shli") == 5
