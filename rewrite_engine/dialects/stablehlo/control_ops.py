"""The ops of stablehlo and mhlo that hold regions, call out or communicate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewrite_engine.dialects.shared.checks import Verifier, all_of
from rewrite_engine.dialects.stablehlo.declaring import TYPES, UNIFORM, carrying, pretty, typed, unless_promised
from rewrite_engine.dialects.stablehlo.region_syntax import REDUCE, WHILE
from rewrite_engine.dialects.stablehlo.types import communication, movement, regions
from rewrite_engine.ir.types import DialectType, IntegerType, MemRefType, TensorType
from rewrite_engine.opdef.declare import Dialect

if TYPE_CHECKING:
    from rewrite_engine.ir.definitions import Effect
    from rewrite_engine.ir.ops import Op
    from rewrite_engine.numerics.extents import Attrs


def declare_regions(ops: Dialect) -> None:
    ops.add("return", "(values...)", "pure terminator", "$values attr-dict (`:` type($values)^)?", **carrying(ops))
    ops.add(
        "reduce",
        "(inputs...: tensor, init_values...: tensor) {dimensions: ints} -> (outputs...: tensor) [body: block]",
        "nested same_sizes",
        REDUCE,
        **typed(regions.reduce, regions.check_reduce, elements=False),
    )
    ops.add(
        "reduce_window",
        "(inputs...: tensor, init_values...: tensor) {window_dimensions: ints, window_strides?: ints,"
        " base_dilations?: ints, window_dilations?: ints, padding?: pairs} -> (outputs...: tensor) [body: block]",
        "nested same_sizes",
        **typed(regions.reduce_window, regions.check_reduce, elements=False),
    )
    ops.add(
        "scatter",
        "(inputs...: tensor, scatter_indices: tensor(int | index), updates...: tensor)"
        " {scatter_dimension_numbers: scatter, indices_are_sorted?: bool = false, unique_indices?: bool = false}"
        " -> (outputs...: tensor) [update_computation: block]",
        "nested same_sizes",
        **typed(movement.scatter, regions.check_scatter, elements=False),
        safe_if=unless_promised("indices_are_sorted", "unique_indices"),
    )
    ops.add(
        "select_and_scatter",
        "(operand: tensor, source: tensor, init_value: tensor) {window_dimensions?: ints, window_strides?: ints,"
        " padding?: pairs} -> (result: tensor) [select: block, scatter: block]",
        "nested",
        **typed(regions.select_and_scatter, regions.check_select_and_scatter, elements=False),
    )
    ops.add(
        "sort",
        "(inputs...: tensor) {dimension?: i64 = -1, is_stable?: bool = false} -> (outputs...: tensor)"
        " [comparator: block]",
        "nested",
        **typed(regions.sort, regions.check_sort),
    )
    ops.add(
        "map",
        "(inputs...: tensor) {dimensions: ints} -> (result: tensor) [computation: block]",
        "nested",
        verify=regions.check_map,
    )
    ops.add(
        "while",
        "(inits...) -> (outputs...) [cond: block, body: block]",
        "nested may_trap",
        WHILE,
        **typed(movement.unchanged, regions.check_while),
        **carrying(ops),
    )
    ops.add(
        "if",
        "(pred: tensor(i1)) -> (outputs...) [true_branch: block, false_branch: block]",
        "nested",
        verify=regions.check_branches,
    )
    ops.add(
        "case", "(index: tensor(i32)) -> (outputs...) [branches...: block]", "nested", verify=regions.check_branches
    )


def _custom_call_effect(op: Op, attrs: Attrs) -> Effect:
    buffers = any(isinstance(value.type, MemRefType) for value in (*op.operands, *op.results))
    return "writes" if attrs["has_side_effect"] or buffers else "pure"


def declare_calls(ops: Dialect) -> None:
    schedule = ", custom_call_schedule?: schedule = NONE" if ops.name == "mhlo" else ""
    ops.add(
        "custom_call",
        "(inputs...) {call_target_name: string, has_side_effect?: bool = false, backend_config?: any,"
        " api_version?: i32 = 1, called_computations?: list(symbol) = [], operand_layouts?: list,"
        " result_layouts?: list, output_operand_aliases?: list = [], result_tilings?: list"
        + schedule
        + "} -> (outputs...)",
        "",
        "custom<Target>($call_target_name) `(` $inputs `)`" + TYPES,
        effect_of=_custom_call_effect,
        may_trap=True,
        verify_slot=None,
    )
    ops.add(
        "composite",
        "(inputs...) {name: string, composite_attributes?: dict = {}, decomposition: symbol, version?: i32 = 0}"
        " -> (outputs...) [composite_regions...: region]",
        "",
        "$name $inputs (` ` `(` $composite_regions^ `)`)?" + TYPES,
        verify_slot=None,
    )
    ops.add(
        "tuple",
        "(values...) -> (result: tuple)",
        "pure",
        "$values attr-dict `:` custom<TupleTypes>(type(operands), type(results))",
        **typed(movement.make_tuple),
        **carrying(ops),
    )
    ops.add(
        "get_tuple_element",
        "(operand: tuple) {index: i32} -> (result)",
        "pure",
        "$operand `[` $index `]`" + TYPES,
        **typed(movement.get_tuple_element),
        **carrying(ops),
    )
    ops.add(
        "optimization_barrier",
        "(inputs...) -> (outputs...)",
        "pure",
        "attr-dict ($inputs^ `:` custom<PairwiseTypes>(type(operands), type(results))) : (`(` `)`)?",
        barrier=True,
        **typed(movement.unchanged),
    )
    ops.add(
        "rng",
        "(a: tensor, b: tensor, shape: tensor) {rng_distribution: rng_distribution} -> (result: tensor)",
        "",
        pretty(ops, "$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution" + TYPES),
        verify=communication.check_rng,
    )
    ops.add(
        "rng_bit_generator",
        "(initial_state: tensor) {rng_algorithm: rng_algorithm} -> (output_state: tensor, output: tensor)",
        "pure",
        pretty(ops, "$initial_state `,` `algorithm` `=` $rng_algorithm" + TYPES),
        verify=communication.check_bit_generator,
    )


def declare_communication(ops: Dialect) -> None:
    token = typed(lambda types, attrs: [DialectType(f"!{ops.name}.token")])
    process = typed(lambda types, attrs: [TensorType((), IntegerType(32, "unsigned"))])
    ops.add("create_token", "-> (output)", "pure", "attr-dict `:` type($output)", **token)
    ops.add("after_all", "(inputs...) -> (result)", "pure", UNIFORM, **token)
    ops.add("partition_id replica_id", "-> (result: tensor)", "pure", "attr-dict `:` type($result)", **process)
    ops.add(
        "infeed",
        '(token) {infeed_config: string = "", layout?: list} -> (outputs...)',
        verify=communication.check_received,
    )
    ops.add("outfeed", '(inputs..., token) {outfeed_config: string = ""} -> (result)', **token)
    transfer = "{channel_handle: channel, is_host_transfer?: bool = false, source_target_pairs?: dense<i64>}"
    ops.add(
        "send", f"(inputs..., token) {transfer} -> (result)", **typed(token["infer"], communication.channel(sends=True))
    )
    ops.add(
        "recv",
        f"(token) {transfer} -> (outputs...)",
        verify=all_of(communication.check_received, communication.channel(sends=False)),
    )

    def collective(name: str, attributes: str, *checks: Verifier, reduces: bool = False) -> None:
        group, region = "replica_groups: any, channel_handle?: channel", "[computation: block]" * reduces
        signature = f"(inputs...: tensor) {{{attributes}, {group}}} -> (outputs...: tensor) {region}"
        ops.add(name, signature, verify=all_of(*checks, *[communication.check_reduction] * reduces))

    ids, root, optional = "use_global_device_ids?: unit", "has_dynamic_root?: unit", "?" * (ops.name == "mhlo")
    groups, keeps = communication.replica_groups, communication.keeps_types
    splitting = ", ".join(f"{name}{optional}: i64" for name in ("split_dimension", "concat_dimension", "split_count"))
    collective("all_gather", f"all_gather_dim: i64, {ids}", groups(), communication.check_all_gather)
    collective("all_reduce", ids, groups(padded=True), keeps(elements=False), reduces=True)
    collective("all_to_all", splitting, groups(), communication.check_all_to_all)
    collective("collective_broadcast", root, groups(complete=False), keeps(elements=True))
    collective("collective_reduce", f"{root}, {ids}", groups(padded=True), keeps(elements=False), reduces=True)
    collective(
        "reduce_scatter", f"scatter_dimension: i64, {ids}", groups(), communication.check_reduce_scatter, reduces=True
    )
    ops.add(
        "collective_permute",
        "(operand: tensor) {source_target_pairs: dense<i64>, channel_handle?: channel} -> (result: tensor)",
        **typed(movement.unchanged, communication.check_pairs),
    )
    ops.add(
        "cross-replica-sum",
        "(operand: tensor) {replica_groups: dense<i64>} -> (result: tensor)",
        **typed(movement.unchanged),
    )
