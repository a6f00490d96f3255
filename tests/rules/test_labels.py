"""The names of new values."""

import re

from rewrite_engine import engine
from tests.support import mlir_opt, rewrite

DOUBLE = "rule double: arith.addi($x, $x) => arith.shli($x, const(1))"


def function(name):
    return f"func.func @{name}(%a: i32) -> i32 {{\n%v = arith.addi %a, %a : i32\nreturn %v : i32\n}}\n"


def outside(name):
    lines = ['%x = "t.make"() : () -> i32', "%x2 = arith.addi %x, %x : i32", '"t.use"(%x2) : (i32) -> ()', ""]
    return "\n".join(lines).replace("%x", f"%{name}")


def fresh(text):
    return re.findall(r"(%r\d+) =", str(rewrite(text, DOUBLE).module))


def test_each_function_counts_from_past_its_own_names():
    assert fresh(function("f") + function("g")) == ["%r0", "%r0"]
    assert fresh(function("f") + function("g").replace("%v", "%r4")) == ["%r0", "%r5", "%r4"]


def test_a_name_outside_the_functions_is_in_none_of_them():
    text = function("f") + outside("x") + function("g") + outside("y") + function("h")
    assert len(set(fresh(text))) == 5
    assert mlir_opt(str(rewrite(text, DOUBLE).module)).count("arith.shli") == 5


def test_a_name_that_comes_later_outside_the_functions_is_in_none_of_them():
    text = function("f").replace("%v", "%r9") + function("g") + '%r0 = "t.make"() : () -> i32\n'
    assert fresh(text) == ["%r10", "%r9", "%r1", "%r0"]


def test_the_reader_names_nothing_as_a_later_line_does():
    text = "func.func @f(%a: i32) -> i32 {\narith.muli %a, %a : i32\n%r0 = arith.subi %a, %a : i32\nreturn %r0 : i32\n}"
    assert re.findall(r"(%r\d+) =", str(engine.parse_module(text))) == ["%r1", "%r0"]
