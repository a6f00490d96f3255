"""The hard cases of the driver and the language. Each file's opening comment gives the right result."""

import pytest

from rewrite_engine import engine
from tests.support import case, fired, rewrite

DEMO = "".join(f"op demo.{name} pure\n" for name in ["left", "right", "pair", "wrap", "pad", "fma", "join", "joined"])


def test_a_rebuilt_op_keeps_its_attributes_and_fuses_locations():
    rules = """
        rule merge: arith.muli(arith.muli($x, const($a)), const($b)) => arith.muli($x, const($a * $b))
        rule add_zero: arith.addi($x, const(0)) => $x"""
    text = rewrite(case("driver-attributes-locations"), rules).module.to_text(locations=True)
    (product,) = (line for line in text.splitlines() if "muli" in line)
    assert "constant 105 " in text
    assert '{demo.layer = "out"}' in product
    assert [product.count(word) for word in ('"first"', '"second"', '"third"', "fused")] == [1, 1, 1, 1]
    assert '%a = arith.xori %x, %y {demo.layer = "producer"} : i32 loc("producer")' in text
    assert "noop" not in text


def test_a_shared_producer_stays_and_the_new_op_follows_its_operands():
    rules = DEMO + "rule fuse: arith.addi(arith.muli($a, $b), $c) => demo.fma($a, $b, $c)"
    module = rewrite(case("driver-dominance-multi-use"), rules).module
    assert [op.name for op in module.walk()][2:] == ["arith.muli", "arith.xori", "demo.fma", "func.return"]


def test_a_cycle_names_its_rules_and_leaves_the_module_alone():
    rules = engine.parse_rules(
        DEMO + "rule to_right: demo.left($x) => demo.right($x)\nrule to_left: demo.right($x) => demo.left($x)"
    )
    module = engine.parse_module(case("driver-no-fixpoint", "ping_pong"))
    before = module.to_text(locations=True)
    with pytest.raises(engine.NoFixpointError, match="cycle: to_right -> to_left -> to_right") as caught:
        engine.apply(module, rules)
    assert module.to_text(locations=True) == before
    assert len(caught.value.trace) > 2


def test_a_replacement_equal_to_its_match_is_no_firing():
    rules = DEMO + "rule swap: demo.pair($a, $b) => demo.pair($b, $a)"
    assert fired(rewrite(case("driver-no-fixpoint", "same_again"), rules)) == []


@pytest.mark.parametrize(
    "rule",
    [
        "demo.wrap($x) : $t => demo.wrap(demo.pad($x) : $t)",
        "demo.wrap($xs...) => demo.wrap($xs..., $xs...)",
        "demo.wrap($xs...) => demo.wrap($xs..., $xs[0])",
        "demo.wrap($x) {n? = $n} => demo.wrap($x) {n = ($n or 0) + 1}",
        "demo.wrap($x) {n? = $n} => demo.wrap($x) {n = ($n or []) + [0]}",
    ],
)
def test_endless_growth_is_stopped(rule):
    with pytest.raises(engine.NoFixpointError, match="did not converge: 'grow'"):
        rewrite(case("driver-no-fixpoint", "grows"), f"{DEMO}rule grow: {rule}", budget=5000)


def test_unreachable_self_uses_end():
    rules = """
        rule times_one: arith.muli($x, const(1)) => $x
        rule merge: arith.xori(arith.xori($x, const($a)), const($b)) => arith.xori($x, const(bit_xor($a, $b)))"""
    assert "return %x" in str(rewrite(case("driver-self-use"), rules).module)


LOAD_ADD = "op demo.load_add reads\nrule fuse: arith.addi(memref.load($m), $y) => demo.load_add($m, $y)\n"


def test_a_read_does_not_cross_a_store_and_unknown_ops_stay():
    merge = "rule merge: $op @ _(_...) where is_pure($op) let $twin = earlier_twin($op) where $twin => $twin"
    assert fired(rewrite(case("driver-side-effects"), LOAD_ADD + merge)) == []


def test_a_read_moves_once_the_store_is_gone():
    rules = LOAD_ADD + "rule drop benefit 0: memref.store($v, _) where has_one_use($v) => []"
    text = """func.func @f(%cell: memref<i32>, %y: i32) -> i32 {
      %before = memref.load %cell[] : memref<i32>
      memref.store %y, %cell[] : memref<i32>
      %sum = arith.addi %before, %before : i32
      %dead = arith.muli %y, %y : i32
      return %sum : i32
    }"""
    assert fired(rewrite(text, rules)) == ["erase_unused", "drop", "fuse"]


def test_a_read_does_not_enter_a_loop_that_writes():
    text = """func.func @f(%cell: memref<i32>, %y: i32, %n: index) {
      %before = memref.load %cell[] : memref<i32>
      scf.for %i = %n to %n step %n {
        %sum = arith.addi %before, %y : i32
        memref.store %sum, %cell[] : memref<i32>
      }
      return
    }"""
    assert fired(rewrite(text, LOAD_ADD)) == []


def test_commutative_matching_backtracks():
    rules = "rule cancel: arith.subi(arith.addi($x, $y), $y) => $x"
    assert "return %b, %miss" in str(rewrite(case("dsl-binding-and-optional", "backtrack"), rules).module)


@pytest.mark.parametrize(("index", "firings"), [(0, []), (1, ["low"])])
def test_a_result_is_matched_by_its_number(index, firings):
    rules = (
        f"op demo.low_half pure\nrule low: demo.low_half(arith.mului_extended($a, $b)#{index}) => arith.muli($a, $b)"
    )
    assert fired(rewrite(case("dsl-binding-and-optional", "second_result"), rules)) == firings


def test_variadic_operands_and_an_optional_attribute():
    rules = DEMO + "rule turn: demo.join($x, $rest...) {axis? = $axis} => demo.joined($rest..., $x) {axis = $axis}"
    text = str(rewrite(case("dsl-binding-and-optional", "variadic"), rules).module)
    assert '%none = "demo.join"()' in text
    assert '%one = "demo.joined"(%a) :' in text
    assert '%three = "demo.joined"(%b, %c, %a) {axis = 0 : i64}' in text


def test_a_rule_that_only_reorders_a_commutative_op_is_told_why_it_cycles():
    with pytest.raises(engine.NoFixpointError, match=r"arith\.muli matches in both orders"):
        rewrite(case("driver-dominance-multi-use"), "rule swap: arith.muli($x, $y) => arith.muli($y, $x)", budget=2000)
