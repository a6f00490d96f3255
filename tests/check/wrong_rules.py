"""Wrong rules of many kinds, each beside its corrected form."""

# name: (the wrong rule after its name, the right one)
PAIRS = {
    "signed_zero": (": arith.addf($x, const(0.0)) => $x", ": arith.addf($x, const(-0.0)) => $x"),
    "nan_times_zero": (
        ": arith.mulf($x, const(0.0)) => const(0.0)",
        """: arith.mulf(_, const(0.0)) {fastmath = $f} where "nnan" in $f and "nsz" in $f => const(0.0)""",
    ),
    "one_flag_short": (
        """: arith.mulf(_, const(0.0)) {fastmath = $f} where "nnan" in $f => const(0.0)""",
        """: arith.subf($x, $x) {fastmath = $f} where "nnan" in $f => const(0.0)""",
    ),
    "nan_equals_itself": (
        ": arith.cmpf($x, $x) {predicate = oeq} => const(true)",
        ": arith.cmpf($x, $x) {predicate = ueq} => const(true)",
    ),
    "negated_float_comparison": (
        ": arith.xori(arith.cmpf($a, $b) {predicate = olt}, const(true)) => arith.cmpf($a, $b) {predicate = oge}",
        ": arith.xori(arith.cmpf($a, $b) {predicate = olt}, const(true)) => arith.cmpf($a, $b) {predicate = uge}",
    ),
    "signed_divide_to_shift": (
        ": arith.divsi($x, const($c)) where $c > 0 and is_power_of_two($c) => arith.shrsi($x, const(log2($c)))",
        ": arith.divui($x, const($c)) where $c > 0 and is_power_of_two($c) => arith.shrui($x, const(log2($c)))",
    ),
    "signed_remainder_to_mask": (
        ": arith.remsi($x, const($c)) where $c > 0 and is_power_of_two($c) => arith.andi($x, const($c - 1))",
        ": arith.remui($x, const($c)) where $c > 0 and is_power_of_two($c) => arith.andi($x, const($c - 1))",
    ),
    "kept_nsw": (
        """: arith.addi(arith.addi($x, const($a)), const($b)) {overflowFlags = $f}
           => arith.addi($x, const($a + $b)) {overflowFlags = $f}""",
        ": arith.addi(arith.addi($x, const($a)), const($b)) => arith.addi($x, const($a + $b))",
    ),
    "nsw_on_a_negated_minimum": (
        """: arith.subi($x, const($c)) {overflowFlags = ["nsw"]} where bit_width($x) > 1
           => arith.addi($x, const(-$c)) {overflowFlags = ["nsw"]}""",
        """: arith.subi($x, const($c)) {overflowFlags = ["nsw"]} where bit_width($x) > 1 and signed(-$c, $x) == -$c
           => arith.addi($x, const(-$c)) {overflowFlags = ["nsw"]}""",
    ),
    "shift_past_one_bit": (
        ": arith.addi($x, $x) => arith.shli($x, const(1))",
        ": arith.addi($x, $x) where bit_width($x) > 1 => arith.shli($x, const(1))",
    ),
    "shifts_that_add_up_too_far": (
        ": arith.shli(arith.shli($x, const($a)), const($b)) => arith.shli($x, const($a + $b))",
        """: arith.shli(arith.shli($x, const($a)), const($b)) where $a >= 0 and $b >= 0 and $a + $b < bit_width($x)
           => arith.shli($x, const($a + $b))""",
    ),
    "overflowing_comparison": (
        ": arith.cmpi(arith.addi($x, const(1)), $x) {predicate = sgt} => const(true)",
        """: arith.cmpi(arith.addi($x, const(1)) {overflowFlags = $f}, $x) {predicate = sgt} where "nsw" in $f
           where bit_width($x) > 1 => const(true)""",
    ),
    "one_predicate_of_ten": (
        """: arith.cmpi($x, $x) {predicate = $p} => const($p in ["eq", "sle", "sge", "ule"])""",
        """: arith.cmpi($x, $x) {predicate = $p} => const($p in ["eq", "sle", "sge", "ule", "uge"])""",
    ),
    "lost_high_bits": (": arith.extsi(arith.trunci($x)) => $x", ": arith.trunci(arith.extsi($x)) => $x"),
    "mixed_extensions": (
        ": arith.extui(arith.extsi($x)) => arith.extsi($x)",
        ": arith.extsi(arith.extui($x)) => arith.extui($x)",
    ),
    "index_through_a_narrow_type": (
        ": arith.index_cast(arith.index_cast($x)) => $x",
        ": arith.index_cast(arith.index_cast($x)) where not is_index($x) and bit_width($x) <= 32 => $x",
    ),
    "lost_precision": (": arith.extf(arith.truncf($x)) => $x", ": arith.truncf(arith.extf($x)) => $x"),
    "reassociated_floats": (
        ": arith.addf(arith.addf($a, $b), $c) => arith.addf($a, arith.addf($b, $c))",
        " approximate: arith.addf(arith.addf($a, $b), $c) => arith.addf($a, arith.addf($b, $c))",
    ),
    "inexact_reciprocal": (
        ": arith.divf($x, const($c)) where $c > 1 and $c < 100 => arith.mulf($x, const(1.0 / $c))",
        ": arith.divf($x, const($c)) where $c in [2.0, 4.0, 0.5] => arith.mulf($x, const(1.0 / $c))",
    ),
    "inexact_reciprocal_behind_a_broadcast": (
        """: stablehlo.divide($x, const($c) | stablehlo.broadcast_in_dim(const($c))) where is_float($x)
           => stablehlo.multiply($x, const(1.0 / $c))""",
        """ approximate: stablehlo.divide($x, const($c) | stablehlo.broadcast_in_dim(const($c))) where is_float($x)
           => stablehlo.multiply($x, const(1.0 / $c))""",
    ),
    "approximate_but_wrong": (
        " approximate: arith.addf(arith.mulf($a, $b), $c) => math.fma($a, $c, $b)",
        " approximate: arith.addf(arith.mulf($a, $b), $c) => math.fma($a, $b, $c)",
    ),
    "approximate_outside_the_domain": (
        " approximate: math.sqrt(arith.mulf($x, $x)) => $x",
        " approximate: math.sqrt(arith.mulf($x, $x)) => math.absf($x)",
    ),
    "maximum_of_nan": (
        ": arith.maxnumf(_, const(inf)) => const(nan)",
        ": arith.maxnumf(_, const(inf)) => const(inf)",
    ),
    "new_division_by_zero": (
        ": arith.select(arith.cmpi($x, $x) {predicate = eq}, $x, _) => arith.divui(arith.muli($x, $x), $x)",
        ": arith.select(arith.cmpi($x, $x) {predicate = eq}, $x, _) => $x",
    ),
    "spread_poison": (
        ": arith.select($c, $x, const(false)) where is_bool($x) and type_of($c) == type_of($x) => arith.andi($c, $x)",
        ": arith.select($c, const(true), const(false)) : $t where is_bool($t) and type_of($c) == $t => $c",
    ),
    "one_rare_constant": (
        ": arith.andi($x, const($c)) where $c == -1 or $c == 123456 => $x",
        ": arith.andi($x, const($c)) where $c == -1 => $x",
    ),
    "permutations_in_the_wrong_order": (
        """: stablehlo.transpose(stablehlo.transpose($x) {permutation = $p}) {permutation = $q}
           => stablehlo.transpose($x) {permutation = [$q[$i] for $i in $p]}""",
        """: stablehlo.transpose(stablehlo.transpose($x) {permutation = $p}) {permutation = $q}
           => stablehlo.transpose($x) {permutation = [$p[$i] for $i in $q]}""",
    ),
    "square_transpose": (
        ": stablehlo.transpose($x) => $x",
        ": stablehlo.transpose($x) {permutation = range(rank($x))} => $x",
    ),
    "permuting_broadcast": (
        ": stablehlo.broadcast_in_dim($x) => $x",
        ": stablehlo.broadcast_in_dim($x) {broadcast_dimensions = $dims} where $dims == range(rank($x)) => $x",
    ),
    "dynamic_sizes_that_look_alike": (
        ": stablehlo.dynamic_reshape($x, _) => $x",
        ": stablehlo.dynamic_reshape($x, _) where is_static($x) => $x",
    ),
    "slice_of_a_strided_slice": (
        """: stablehlo.slice(stablehlo.slice($x) {start_indices = [$a], strides = [$s]})
             {start_indices = [$b], strides = [1]} : $t where is_static($t) and size($t) > 0
           => stablehlo.slice($x)
             {start_indices = [$a + $b], limit_indices = [$a + $b + (size($t) - 1) * $s + 1], strides = [$s]}""",
        """: stablehlo.slice(stablehlo.slice($x) {start_indices = [$a], strides = [$s]})
             {start_indices = [$b], strides = [1]} : $t where is_static($t) and size($t) > 0 let $c = $a + $b * $s
           => stablehlo.slice($x)
             {start_indices = [$c], limit_indices = [$c + (size($t) - 1) * $s + 1], strides = [$s]}""",
    ),
    "padding_that_shifts": (
        ": stablehlo.pad($x, _) where is_static($x) => $x",
        """: stablehlo.pad($x, _) {edge_padding_low = $a, edge_padding_high = $b, interior_padding = $c}
           where all([$n == 0 for $n in $a + $b + $c]) => $x""",
    ),
    "reversals_of_other_axes": (
        ": stablehlo.reverse(stablehlo.reverse($x)) => $x",
        ": stablehlo.reverse(stablehlo.reverse($x) {dimensions = $axes}) {dimensions = $axes} => $x",
    ),
    "joined_in_the_wrong_order": (
        """: stablehlo.concatenate(stablehlo.concatenate($a, $b) {dimension = $d}, $c) {dimension = $d}
           => stablehlo.concatenate($c, $a, $b)""",
        """: stablehlo.concatenate(stablehlo.concatenate($a, $b) {dimension = $d}, $c) {dimension = $d}
           => stablehlo.concatenate($a, $b, $c)""",
    ),
    "booleans_add_as_or": (
        ": stablehlo.add($a, $b) where is_bool($a) => stablehlo.xor($a, $b)",
        ": stablehlo.add($a, $b) where is_bool($a) => stablehlo.or($a, $b)",
    ),
    "unsigned_minimum": (
        ": stablehlo.minimum(_, const(0)) : $t where is_integer($t) => const(0)",
        ": stablehlo.minimum(_, const(0)) : $t where is_unsigned($t) => const(0)",
    ),
    "complex_infinity": (
        ": stablehlo.multiply($x, const(1)) => $x",
        ": stablehlo.multiply($x, const(1)) where not is_complex($x) => $x",
    ),
    "transposed_product": (
        """: stablehlo.dot_general(stablehlo.transpose($a) {permutation = [1, 0]}, $b) {dot_dimension_numbers = $n}
           where $n.lhs_contracting_dimensions == [1] and $n.lhs_batching_dimensions == []
           and shape($a) == reverse(shape($a)) => stablehlo.dot_general($a, $b)""",
        """: stablehlo.dot_general(stablehlo.transpose($a) {permutation = [1, 0]}, $b) {dot_dimension_numbers = $n}
           where $n.lhs_contracting_dimensions == [1] and $n.lhs_batching_dimensions == []
           => stablehlo.dot_general($a, $b) {dot_dimension_numbers = {$n..., lhs_contracting_dimensions = [0]}}""",
    ),
    "negated_maximum": (
        """: stablehlo.reduce(stablehlo.negate($x), stablehlo.negate($i)) {dimensions = $d} with $body : $t
           where is_integer($x) => stablehlo.negate(stablehlo.reduce($x, $i) {dimensions = $d} with $body : $t)""",
        """: stablehlo.reduce(stablehlo.negate($x), stablehlo.negate($i)) {dimensions = $d} with $body : $t
           where is_integer($x) and element_type($x) == element_type($t)
           where $body is region($a, $b) { stablehlo.return(stablehlo.add($a, $b)) }
           => stablehlo.negate(stablehlo.reduce($x, $i) {dimensions = $d} with $body : $t)""",
    ),
    "tosa_shift_ignored": (
        ": tosa.mul($x, const(1), _) where is_static($x) => $x",
        ": tosa.mul($x, const(1), const(0)) where is_static($x) => $x",
    ),
    "regrouped_dynamic_sizes": (
        ": tensor.collapse_shape(tensor.expand_shape($x, _...)) => $x",
        ": tensor.collapse_shape(tensor.expand_shape($x, _...) {reassociation = $r}) {reassociation = $r} => $x",
    ),
    "another_element": (
        ": tensor.extract(tensor.insert($v, _, _...), _...) => $v",
        ": tensor.extract(tensor.insert($v, _, $at...), $at...) => $v",
    ),
    "the_other_branch": (
        ": scf.if(const(true)) with _ with $no => inline($no, [])",
        ": scf.if(const(true)) with $yes with _ => inline($yes, [])",
    ),
}
