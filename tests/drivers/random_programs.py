"""Seeded random rules and modules over a few made-up ops.

A rule builds fewer ops than its source must match, and uses each value and region at most once. So it shrinks the
tree below its root, and every run ends.
"""

ARITY = {"t.neg": 1, "t.wrap": 1, "t.add": 2, "t.sub": 2, "t.peek": 1, "t.sum": 3}
PURE = [name for name in ARITY if name != "t.peek"]
PRELUDE = """
op t.neg pure
op t.wrap pure
op t.add pure commutative
op t.sub pure
op t.sum pure
op t.peek reads
op t.split pure
op t.box pure
op t.end pure terminator
pattern negated($x) = t.neg($x) | t.sub(const(0), $x)
pattern lonely($x) = $v @ t.wrap($x) where has_one_use($v)
pattern covered($x) = negated($x) | lonely($x) | t.add($x, _)
pattern marked($x, $n) = _($x) {k = $k} let $n = $k * 2 where $n < 5
def depth($v) = if $v is t.neg($inner) then depth($inner) + 1 else 0
def stripped($v) = if $v is (t.neg($inner) | t.wrap($inner)) then stripped($inner) else $v
def negate($v) = if $v is t.neg($inner) then $inner else t.neg($v) : type_of($v)
def tagged($v, $n) = let $k = $n % 3 where $k != 2 => t.wrap($v) {k = $k} : type_of($v)
def kinds($v) = [name_of($user) for $user in users($v)]
def inner_count($v) = if $v is t.box(_) then len(ops_inside($v, 9)) else 0
def fits($body, $v) = type_of(arguments($body)[0]) == type_of($v)
def is_double($v) = $v is t.add($a, $a) or $v is const(1) or attribute($v, "k") == 2
def repeats($v, $n) = is_double($v) or len(unique(operands($v))) + $n < len(operands($v))
def wraps_double($v) = if $v is t.wrap($inner) then is_double($inner) else $v is t.neg(t.neg(_))
def unary() = [t.neg, t.wrap]
"""
GUARDS = [
    "has_one_use({})",
    "not has_one_use({})",
    "use_count({}) == 3",
    "use_count({}) < 3",
    "{} is t.wrap(_)",
    "{} is not const(_)",
    "{} is not covered(_)",
    "depth({}) == 1",
    "bit_width({}) == 32",
    "type_of({}) != i32 or is_constant({})",
    "t.add not in kinds({})",
    "inner_count({}) < 3",
    "not repeats({}, 0)",
    "not wraps_double({})",
    'attribute({}, "k") != 1',
    "any([has_one_use($each) for $each in operands({})])",
    "name_of(parent($root)) == t.box or is_unsigned({})",
]
FAMILIES = [" for $op in unary()", " for $op in [t.wrap, t.neg]", " for [$op, $step] in [[t.neg, 1], [t.wrap, 2]]"]


class RandomRule:
    """Writes a source, noting what it binds and how many ops it is sure to match, then what may follow from that."""

    def __init__(self, rng):
        self.rng = rng
        self.values, self.numbers, self.lists, self.dims, self.structs, self.bodies = [], [], [], [], [], []
        self.weight = self.names = 0
        self.family = rng.choice(FAMILIES) if rng.random() < 0.2 else ""
        self.numbers += ["$step"] if "$step" in self.family else []
        self.clauses = []

    def fresh(self, kind=None):
        self.names += 1
        if kind is not None:
            kind.append(f"$v{self.names}")
        return f"$v{self.names}"

    def take(self, kind):
        return kind.pop(self.rng.randrange(len(kind)))

    def operand(self, depth):
        rng, roll = self.rng, self.rng.random()
        if depth and roll < 0.45:
            return self.source(depth - 1)
        if depth and roll < 0.7:
            self.weight += 1
            form = rng.choice(["negated({})", "lonely({})", "covered({})", "t.split({})#1", "_({})", "marked({}, {})"])
            return form.format(self.operand(depth - 1), self.fresh(self.numbers) if "marked" in form else "")
        roll = rng.random()
        if roll < 0.1:
            self.weight += 1
            return f"const({rng.choice(['0', '_', '0 | 1']) if roll < 0.05 else self.fresh(self.numbers)})"
        if roll < 0.16 and self.values:
            return rng.choice(self.values)
        return self.fresh(self.values) + (rng.choice([" : i32", " : (i16 | i32)"]) if roll > 0.9 else "")

    def source(self, depth, top=False):
        rng, roll = self.rng, self.rng.random()
        self.weight += 1
        if roll < 0.2:
            argument = self.fresh()
            shape = rng.choice(["", "", f" @ region({argument}) {{ t.end(_({argument}) | _(t.neg({argument}))) }}"])
            return f"t.box({self.operand(depth)}) with {self.fresh(self.bodies)}{shape}"
        name = "$op" if self.family and (top or roll < 0.4) else rng.choice(PURE if top else list(ARITY))
        operands = [self.operand(depth) for _ in range(1 if name == "t.sum" else ARITY.get(name, 1))]
        operands += [f"{self.fresh(self.lists)}..."] if name == "t.sum" else []
        return f"{name}({', '.join(operands)}){self.matched_attributes()}"

    def matched_attributes(self):
        match self.rng.randrange(14):
            case 0:
                return self.rng.choice([" {k = 1}", " {k = none}", f" {{k? = {self.fresh()}}}"])
            case 1 | 2:
                return f" {{k = {self.fresh(self.numbers)}}}"
            case 3:
                return f" {{dims = [{self.fresh(self.numbers)}, {self.fresh(self.dims)}...]}}"
            case 4:
                return f" {{{self.fresh(self.structs)}...}}"
        return ""

    def number(self):
        rng = self.rng
        forms = [str(rng.randint(0, 2)), *self.numbers * 3, *(f"sum({dims})" for dims in self.dims)]
        forms += [f"len({items})" for items in self.lists]
        forms += [f"{rng.choice(['depth', 'bit_width', 'use_count'])}({value})" for value in self.values[:1]]
        return rng.choice(["{}", "({} + 1) % 3", "max({}, 1) % 4", "2 / {}"]).format(rng.choice(forms))

    def add_clauses(self):
        rng = self.rng
        if rng.random() < 0.3:
            number = self.number()
            self.clauses.append(f"let {self.fresh(self.numbers)} = {number}")
        if self.numbers and rng.random() < 0.3:
            self.clauses.append(f"where {rng.choice(self.numbers)} {rng.choice(['<', '!=', '>='])} {rng.randint(1, 2)}")
        if rng.random() < 0.4:
            self.clauses.append("where " + rng.choice(GUARDS).replace("{}", rng.choice(self.values)))
        if rng.random() < 0.15:
            form = rng.choice(["where {} is covered({})", "let [{1}, _...] = operands({0})"])
            self.clauses.append(form.format(self.take(self.values), self.fresh(self.values)))

    def built_attributes(self):
        forms = ["", "", " {k = none}", f" {{k = {self.number()}}}", f" {{k = {self.number()}}}"]
        forms += [f" {{dims = [$d + {self.number()} for $d in reverse({dims}) if $d != 1]}}" for dims in self.dims * 4]
        forms += [f" {{{struct}..., k = {self.number()}}}" for struct in self.structs * 4]
        return self.rng.choice(forms)

    def result(self, top=False):
        """An expression for one value. It spends `weight` on the ops that it builds, and always leaves one over."""
        rng, roll, like = self.rng, self.rng.random(), self.values[0]
        typed = "" if top and rng.random() < 0.8 else rng.choice([" : i32", f" : type_of({like})"])
        if self.bodies and roll < 0.7:
            body = self.take(self.bodies)
            if roll < 0.3 and self.weight > 1:
                self.weight -= 1
                return f"t.box({self.result()}) with {body}{typed}"
            value = self.take(self.values)
            return f"(if fits({body}, {value}) then inline({body}, [{value}])[0] else {value})"
        if self.weight < 2 or roll > 0.9:
            return rng.choice(["{}", "{}", "stripped({})"]).format(self.take(self.values))
        self.weight -= 1
        attributes, number = self.built_attributes(), self.number()
        if self.lists:
            items = self.take(self.lists)
            kept = f"[stripped($item) for $item in {items} if $item is not const(_)]"
            return f"t.sum({self.result()}, {rng.choice([items, kept])}...){attributes}{typed}"
        match rng.randrange(10):
            case 0:
                return f"const({number}{'' if top else ', ' + like})"
            case 1:
                return f"negate({self.result()})"
            case 2:
                return f"tagged({self.result()}, {number})"
            case 3 | 4:
                operand, argument = self.take(self.values), self.fresh()
                self.values.insert(0, argument)
                body = f"region({argument} : type_of({operand})) {{ t.end({self.result()}) }}"
                self.values[:] = [value for value in self.values if value != argument]
                return f"t.box({operand}) with {body}{typed}"
            case 5:
                name = self.fresh()
                return f"(let {name} = {self.result()} => t.wrap({name}){attributes}{typed})"
        name = rng.choice([name for name in PURE if ARITY[name] <= len(self.values)] + ["$op"] * 3 * bool(self.family))
        others = [self.take(self.values) for _ in range(ARITY.get(name, 1) - 1)]
        return f"{name}({', '.join([self.result(), *others])}){attributes}{typed}"


def random_rule(rng, name):
    while True:
        rule = RandomRule(rng)
        source = rule.source(rng.choice([0, 1, 1, 1, 1, 2]), top=True)
        if rule.values:
            break
    rule.add_clauses()
    benefit = f" benefit {rng.randint(0, 3)}" if rng.random() < 0.3 else ""
    return f"rule {name}{benefit}{rule.family}: $root @ {source} {' '.join(rule.clauses)} => {rule.result(top=True)}"


def random_rules(rng, count=8):
    return PRELUDE + "\n".join(random_rule(rng, f"r{index}") for index in range(count))


def random_conversion(rng):
    """Lowers some ops of `t` to `u`, directly or through `m`, whose ops may have no way on and so undo a firing."""
    lines = [PRELUDE, *(f"op {dialect}{name[1:]} pure" for dialect in "mu" for name in [*PURE, "t.box", "t.cast"])]
    lines += [f"conversion lower {rng.choice(['partial'] * 7 + ['full'])} {{", "legal u, func, arith", "illegal m"]
    lines += rng.choice(
        [[], ["type i16 => i64"], ["type $t where $t in [i16, i32] => integer_type(2 * bit_width($t))"]]
    )
    lines += rng.choice([[], ["cast $v to $t => u.cast($v) : $t"], ["cast $v : i16 to _ => arith.extsi($v)"]])
    rules = []
    for name in rng.sample(PURE, 3):
        kind, guard = name[2:], rng.choice(GUARDS[:10]).replace("{}", "$x")
        source = f"{name}($x, $rest...)"
        lines += rng.choice([[], [f"illegal {name}"], [f"legal {source} where {guard}"]])
        choices = [
            f"{source} where {guard} => m.{kind}($x, $rest...)",
            f"{source} {{k = $k}} let $n = $k + bit_width($x) => u.{kind}($rest..., $x) {{k = $n}}",
            f"{source} => u.{kind}(m.neg($x) : type_of($x), $rest...)",
            f"{name}(negated($x), $rest...) => u.sum($x, [m.wrap($v) : type_of($v) for $v in $rest]...)",
            f"{source} => u.box($x) with region($a : type_of($x)) {{ t.end(u.{kind}($a, $rest...) : type_of($a)) }}",
            f"m.{kind}($all...) => u.{kind}($all...)",
        ]
        rules += rng.sample(choices, 3)
        rules += [f"{source} {{$attrs...}} => u.{kind}($x, $rest...) {{$attrs...}}"] if rng.random() < 0.9 else []
    rules += rng.sample(["t.box($x) with $body => u.box($x) with $body", "m.neg($x) => $x", "m.wrap($x) => $x"], 2)
    lines += [f"rule c{index}: {rule}" for index, rule in enumerate(rules)]
    return "\n".join([*lines, "}"])


def random_module(rng, size=60):
    types, lines = {"%a": "i32", "%b": "i32", "%c": "i16"}, []

    def pick(values):
        return values[-min(len(values), int(rng.expovariate(0.4)) + 1)]

    def emit(label, name, operands, region=""):
        types[label] = rng.choice([types[operands[0]], "i32"] * 8 + ["i16"])
        attributes = rng.choice(
            ["", "", "k = 1", "k = 2", "k = 0 : i32", "dims = array<i64: 2, 1, 0>", "dims = [1, 3]"]
        )
        attributes += ", t.note" if attributes and rng.random() < 0.1 else ""
        signature = f"({', '.join(types[value] for value in operands)}) -> {types[label]}"
        place = f' loc("model.py":{len(types)}:1)' if rng.random() < 0.5 else ""
        return f'{label} = "{name}"({", ".join(operands)}) {region} {{{attributes}}} : {signature}{place}'

    def box(label, operand, nested=False):
        """Its body is a chain that uses the argument once, and may use values from outside."""
        argument = last = f"%in{label[1:]}"
        types[argument], body = types[operand], []
        for step in range(rng.randint(1, 3)):
            inner, name = f"%p{label[1:]}_{step}", rng.choice(["t.neg", "t.neg", "t.wrap", "t.add", "t.box"])
            if name == "t.box" and not nested:
                body.append(box(inner, last, nested=True))
            else:
                body.append(emit(inner, *(("t.add", [last, pick(values)]) if ARITY.get(name) != 1 else (name, [last]))))
            last = inner
        body.append(f'"t.end"({last}) : ({types[last]}) -> ()')
        return emit(
            label, "t.box", [operand], f"({{\n^bb0({argument}: {types[argument]}):\n" + "\n".join(body) + "\n})"
        )

    values = list(types)
    for index in range(size):
        roll, label, operand = rng.random(), f"%{index}", pick(values)
        if roll < 0.08:
            types[label] = "i32"
            lines.append(f"{label} = arith.constant {rng.randint(0, 2)} : i32")
        elif roll < 0.13:
            lines.append(f'"t.poke"({operand}) : ({types[operand]}) -> ()')
            continue
        elif roll < 0.18:
            lines.append(f'{label}:2 = "t.split"({operand}) : ({types[operand]}) -> (i32, i32)')
            label += f"#{rng.randint(0, 1)}"
            types[label] = "i32"
        elif roll < 0.28:
            lines.append(box(label, operand))
        else:
            name = rng.choice(list(ARITY))
            count = rng.randint(1, 4) if name == "t.sum" else ARITY[name]
            lines.append(emit(label, name, [pick(values) for _ in range(count)]))
        values.append(label)
    kept = rng.sample(values, min(len(values), size // 5))
    lines.append(f'"t.keep"({", ".join(kept)}) : ({", ".join(types[value] for value in kept)}) -> ()')
    return "func.func @f(%a: i32, %b: i32, %c: i16) {\n" + "\n".join(lines) + "\nreturn\n}"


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
