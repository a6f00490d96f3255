"""Seeded random rules and modules over a few made-up ops. Every rule shrinks its term, so every run ends."""

ARITY = {"t.neg": 1, "t.wrap": 1, "t.add": 2, "t.sub": 2, "t.peek": 1}
PRELUDE = """
op t.neg pure
op t.wrap pure
op t.add pure commutative
op t.sub pure
op t.peek reads
op t.split pure
op t.box pure
pattern negated($x) = t.neg($x) | t.sub(const(0), $x)
pattern lonely($x) = $v @ t.wrap($x) where has_one_use($v)
def depth($v) = if $v is t.neg($inner) then depth($inner) + 1 else 0
"""
GUARDS = [
    "has_one_use({})",
    "not has_one_use({})",
    "use_count({}) == 3",
    "{} is t.wrap(_)",
    "{} is not const(_)",
    "depth({}) == 1",
]


def random_rules(rng, count=6):
    def term(depth, variables, top=False):
        roll = rng.random()
        if not top and (depth == 0 or roll < 0.3):
            if roll < 0.06:
                return f"const({rng.choice(['0', '1', '_', '0 | 1'])})"
            variables.append(rng.choice(["$x", "$y", "$z"]))
            return variables[-1]
        if not top and roll < 0.45:
            inner = term(depth - 1, variables)
            return rng.choice([f"negated({inner})", f"lonely({inner})", f"t.split({inner})#1", f"_({inner})"])
        if not top and roll < 0.5:
            return f"t.box({term(depth - 1, variables)}) with region($a) {{ _(t.neg($a)) }}"
        name = rng.choice([name for name in ARITY if not top or name != "t.peek"])
        attributes = rng.choice(["", "", "", "", " {k = 1}", " {k? = $k}", " {k = none}"])
        return f"{name}({', '.join(term(depth - 1, variables) for _ in range(ARITY[name]))}){attributes}"

    rules = []
    while len(rules) < count:
        variables = []
        source = term(rng.randint(1, 3), variables, top=True)
        variables = sorted(set(variables))
        if not variables:
            continue
        results = [rng.choice(variables)]
        if source.count("(") > 1:
            names = [name for name in ARITY if ARITY[name] <= len(variables) and name != "t.peek"]
            results += [f"{name}({', '.join(rng.sample(variables, ARITY[name]))})" for name in names]
        guard = f" where {rng.choice(GUARDS).format(rng.choice(variables))}" if rng.random() < 0.4 else ""
        benefit = f" benefit {rng.randint(0, 3)}" if rng.random() < 0.3 else ""
        rules.append(f"rule r{len(rules)}{benefit}: {source}{guard} => {rng.choice(results)}")
    return PRELUDE + "\n".join(rules)


def random_module(rng, size=60):
    values, lines = ["%a", "%b"], []

    def pick():
        return values[-min(len(values), int(rng.expovariate(0.4)) + 1)]

    for index in range(size):
        roll, label = rng.random(), f"%{index}"
        if roll < 0.08:
            lines.append(f"{label} = arith.constant {rng.randint(0, 2)} : i32")
        elif roll < 0.13:
            lines.append(f'"t.poke"({pick()}) : (i32) -> ()')
            continue
        elif roll < 0.18:
            lines.append(f'{label}:2 = "t.split"({pick()}) : (i32) -> (i32, i32)')
            label += f"#{rng.randint(0, 1)}"
        elif roll < 0.24:
            first, second = rng.choices(["t.neg", "t.wrap"], k=2)
            body = f'%p = "{first}"(%in) : (i32) -> i32  %q = "{second}"(%p) : (i32) -> i32  "t.end"(%q) : (i32) -> ()'
            lines.append(f'{label} = "t.box"({pick()}) ({{ ^bb0(%in: i32): {body} }}) : (i32) -> i32')
        else:
            name = rng.choice(list(ARITY))
            operands, types = ", ".join(pick() for _ in range(ARITY[name])), ", ".join(["i32"] * ARITY[name])
            attributes = rng.choice(["", "", "{k = 1}", "{k = 2}"])
            lines.append(f'{label} = "{name}"({operands}) {attributes} : ({types}) -> i32')
        values.append(label)
    kept = rng.sample(values, min(len(values), size // 6))
    lines.append(f'"t.keep"({", ".join(kept)}) : ({", ".join(["i32"] * len(kept))}) -> ()')
    return "func.func @f(%a: i32, %b: i32) {\n" + "\n".join(lines) + "\nreturn\n}"


IDENTITIES = """
rule absorb: arith.ori(arith.andi($x, _), $x) => $x
rule cancel: arith.subi(arith.addi($x, $y), $y) => $x
rule zero: arith.addi($x, const(0)) => $x
rule square: arith.muli(arith.ori($x, const(1)), _) => arith.subi($x, $x)
rule factor: arith.addi(arith.muli($x, $y), arith.muli($x, $z)) => arith.muli($x, arith.addi($y, $z))
rule merge: arith.subi(arith.ori($x, $y), arith.andi($x, $y)) => arith.addi($x, $y)
rule deep: arith.andi(arith.subi(arith.subi($x, $y), $z), _) => arith.ori(arith.muli($z, $y), $z)
"""


def random_arithmetic(rng, size=150):
    """Trees of arith ops over a few shared values, so that the simple rules above find many matches."""
    values, lines = ["%a", "%b"], ["%c0 = arith.constant 0 : i32", "%c1 = arith.constant 1 : i32"]

    def term(depth):
        if not depth:
            return rng.choice([*values[-2:], *values[-2:], "%c0", "%c1"])
        operands = f"{term(rng.randrange(depth))}, {term(depth - 1)}"
        lines.append(f"%{len(lines)} = arith.{rng.choice(['addi', 'subi', 'muli', 'ori', 'andi'])} {operands} : i32")
        label = f"%{len(lines) - 1}"
        values.extend([label] if rng.random() < 0.1 else [])
        return label

    while len(lines) < size:
        values.append(term(3))
    body = "\n".join(lines)
    return f"func.func @f(%a: i32, %b: i32) -> i32 {{\n{body}\nreturn {values[-1]} : i32\n}}"
