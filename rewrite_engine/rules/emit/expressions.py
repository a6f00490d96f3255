"""Writes one rule or def as Python functions. What needs statements inside an expression gets a function of its own."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules import model, plan
from rewrite_engine.rules.emit.output import Function, Output, asking, targets, tuple_of
from rewrite_engine.rules.emit.patterns import Lowering, Step
from rewrite_engine.rules.functions import Builtin
from rewrite_engine.rules.infer import Kinds
from rewrite_engine.rules.kinds import ANYTHING, INTEGER, LIST, NUMBER, STRUCT, Kind
from rewrite_engine.rules.runtime import operators

# Python allows 20 nested loops and 100 levels of indentation. Deeper steps go into a generator.
MAX_LOOPS = 12
MAX_DEPTH = 60
_ALWAYS_INFIX = ("and", "or", "not", "==", "!=")


class Writer:
    """`defs` has the Python name of each def. Within a def that is `recursing`, no answer is kept."""

    def __init__(
        self, output: Output, kinds: Kinds, planner: plan.Planner, defs: Mapping[Span, str], name: str, recursing: bool
    ) -> None:
        self.output = output
        self.kinds = kinds
        self.planner = planner
        self.defs = defs
        self.name = name
        self.recursing = recursing
        self.functions: list[Function] = []
        self._count = 0

    def kind(self, node: model.Expression) -> Kind:
        return self.kinds.of(node)

    def temporary(self, hint: str) -> str:
        self._count += 1
        return f"{hint}{self._count}"

    def function(self, name: str, parameters: Sequence[str]) -> Function:
        self.functions.append(Function(name, list(dict.fromkeys(parameters))))
        return self.functions[-1]

    def helper(self, hint: str, nodes: Sequence[model.Node], extra: Sequence[str] = ()) -> Function:
        """A function that takes what these nodes need."""
        context = ["read", "new"] if self.planner.effects(*nodes) & plan.BUILDS else ["read"]
        return self.function(f"{self.name}___{self.temporary(hint)}", [*context, *extra, *model.free_in(*nodes)])

    def nest(self, function: Function, steps: Sequence[Step]) -> None:
        """Write the steps, and leave their blocks open."""
        loops, depth = MAX_LOOPS - function.loops, MAX_DEPTH - function.depth
        cut = len(steps)
        while cut and (loops > 0 or steps[cut - 1].kind != "for") and (depth > 0 or len(steps) - cut < 2):
            cut -= 1
            loops -= steps[cut].kind == "for"
            depth -= steps[cut].kind in ("for", "if")
        if cut:
            inputs = list(dict.fromkeys([*function.parameters, *function.locals]))
            earlier = self.function(f"{self.name}___{self.temporary('steps')}", inputs)
            names = list(dict.fromkeys(name for step in steps[:cut] for name in step.names))
            self.nest(earlier, steps[:cut])
            earlier.write(f"yield {tuple_of(names)}")
            call = f"{earlier.name}({', '.join(inputs)})"
            steps = [Step("for", targets(names) or "_", call, steps[0].span, (*names,)), *steps[cut:]]
        for step in steps:
            self._step(function, step)
            function.locals += step.names

    def _step(self, function: Function, step: Step) -> None:
        if step.kind == "let":
            function.write(f"{step.target} = {step.code}", step.span)
        elif step.kind == "if":
            function.open(f"if {step.code}", step.span)
        elif step.kind == "for":
            function.open(f"for {step.target} in {step.code}", step.span, loop=True)
        else:
            function.write("try:")
            function.write(f"    {step.target} = {step.code}", step.span)
            function.write(f"except {self.output.runtime('values', 'Declined')}:")
            function.write(f"    {step.target} = DECLINED")

    def steps(self, clauses: Sequence[model.Clause]) -> list[Step]:
        lowering = Lowering(self, source=False)
        lowering.clauses(clauses)
        return lowering.steps

    def returning(self, function: Function, node: model.Expression) -> None:
        """Write statements that return the expression's value."""
        while isinstance(node, model.Choice) and function.depth < MAX_DEPTH // 2 and function.loops < MAX_LOOPS // 2:
            steps = self.steps(node.clauses)
            with function.nested():
                self.nest(function, steps)
                self.returning(function, node.then)
            if all(step.kind == "let" for step in steps):
                return
            if node.otherwise is None:
                function.write(f"{self.output.runtime('support', 'unmet')}({self.output.span(node.span)})", node.span)
                return
            node = node.otherwise
        function.write(f"return {self.bare(node)}", node.span)

    def expression(self, node: model.Expression) -> str:
        """Python that can stand as an operand."""
        code = self.bare(node)
        return f"({code})" if self._is_infix(node) else code

    def _is_infix(self, node: model.Expression) -> bool:
        if isinstance(node, model.Choice):
            return node.otherwise is not None and not any(clause.pattern for clause in node.clauses)
        if not isinstance(node, model.Operator):
            return False
        kinds = [self.kind(operand) for operand in node.operands]
        if node.symbol in ("in", "not in"):
            return kinds[1].must_be(LIST)
        wanted = NUMBER if node.symbol in ("<", "<=", ">", ">=") else INTEGER if node.symbol in ("+", "-") else None
        return node.symbol in _ALWAYS_INFIX or (wanted is not None and all(kind.must_be(wanted) for kind in kinds))

    def bare(self, node: model.Expression) -> str:
        """Python that can stand alone, or as an argument."""
        output = self.output
        match node:
            case model.Literal():
                return node.member or literal(node, output)
            case model.Spelled():
                return output.constant("mlir", f"{output.runtime('support', 'parse_literal')}({node.text!r})")
            case model.Read():
                return node.variable
            case model.Converted():
                return f"new.converted({self.expression(node.value)})"
            case model.Spread():
                return f"*{self.as_list(node.value)}"
            case model.ListOf():
                code = tuple_of([self.bare(item) for item in node.items])
                names_ops = all(isinstance(x, model.Literal) and x.is_op_name and not x.member for x in node.items)
                return output.constant("ops", code) if names_ops and len(node.items) > 2 else code
            case model.StructOf():
                return f"{{{', '.join(map(self._entry, node.entries))}}}"
            case model.Operator():
                return self._operator(node)
            case model.Call():
                return self._call(node)
            case model.Each():
                return self._each(node)
            case model.Choice():
                return self._choice(node)
            case model.Build():
                return self._build(node)
            case model.NewRegion():
                return self._region(node)
            case model.Rooted():
                return f"new.rooted({self.bare(node.root)}, lambda: {self.expression(node.value)})"
            case model.Offer():
                return f"{output.runtime('planning', 'offer')}(new, {self.bare(node.value)})"

    def as_list(self, node: model.Expression) -> str:
        code = self.expression(node)
        return code if self.kind(node).must_be(LIST) else f"{self.output.runtime('coercing', 'spread')}({code})"

    def _entry(self, entry: model.Entry) -> str:
        code = self.expression(entry.value)
        if entry.name:
            return f"{entry.name!r}: {code}"
        known = self.kind(entry.value).must_be(STRUCT)
        return f"**{code}" if known else f"**{self.output.runtime('operators', 'fields_of')}({code})"

    def _operator(self, node: model.Operator) -> str:
        if self._is_infix(node):
            *first, last = [self.expression(operand) for operand in node.operands]
            return " ".join([*first, node.symbol, last])
        operands = ", ".join(map(self.bare, node.operands))
        return f"{self.output.imported('rules.runtime', 'operators')}.{_python_name(node.symbol)}({operands})"

    def _call(self, node: model.Call) -> str:
        function, operands = node.function, [self.bare(operand) for operand in node.operands]
        if isinstance(function, str):
            return asking(self.output.runtime("reading", "HELPER"), [repr(function), *operands])
        if isinstance(function, Builtin):
            name = self.output.builtin(function)
            if function.reads:
                return asking(name, operands)
            return f"{name}({', '.join([*filter(None, [function.context]), *operands])})"
        if self.planner.is_remembered(function):
            return f"read.recall({self.defs[function]}, {tuple_of(operands)})"
        if self.planner.is_local(function):
            return asking(self.output.local(self.defs[function]), operands)
        return self._invoke(self.defs[function], self.planner.of_def(function), operands)

    def _invoke(self, name: str, effects: int, arguments: Sequence[str], is_loop: bool = False) -> str:
        if effects & plan.BUILDS:
            return f"{name}({', '.join(['read', 'new', *arguments])})"
        if effects & plan.REPEATS and not self.recursing:
            return asking(self.output.kept(name, is_loop), arguments)
        return f"{name}({', '.join(['read', *arguments])})"

    def _each(self, node: model.Each) -> str:
        """The list to loop over is worked out first, so that an answer can be kept by its items."""
        (first, *others), loop = node.clauses, plan.loop_of(node)
        effects = self.planner.effects(*loop)
        if not effects & plan.READS and all(map(_fits_in_brackets, node.clauses)):
            steps = [f"for {s.target} in {s.code}" if s.target else f"if ({s.code})" for s in self.steps(node.clauses)]
            return f"tuple([{self.expression(node.item)} {' '.join(steps)}])"
        source, items = self.temporary("source"), self.temporary("items")
        function = self.helper("list", loop, [source])
        function.write(f"{items} = []")
        lowering, kind = Lowering(self, source=False), self.kind(first.value)
        lowering.loop(first, source, kind.items if kind.must_be(LIST) else ANYTHING)
        lowering.clauses(others)
        with function.nested():
            self.nest(function, lowering.steps)
            function.write(f"{items}.append({self.bare(node.item)})", node.item.span)
        function.write(f"return tuple({items})")
        arguments = [self.as_list(first.value), *model.free_in(*loop)]
        return self._invoke(
            function.name, effects | (plan.REPEATS if effects & plan.READS else 0), arguments, is_loop=True
        )

    def _choice(self, node: model.Choice) -> str:
        if node.otherwise and self._is_infix(node):
            condition = " and ".join(self.expression(clause.value) for clause in node.clauses)
            return f"{self.expression(node.then)} if {condition} else {self.bare(node.otherwise)}"
        function = self.helper("choice", [node])
        self.returning(function, node)
        return f"{function.name}({', '.join(function.parameters)})"

    def _build(self, node: model.Build) -> str:
        output, name = self.output, self.expression(node.name)
        if not (isinstance(node.name, model.Literal) and node.name.is_op_name):
            name = f"{output.runtime('support', 'op_name')}({name})"
        site = output.constant("site", f"{output.runtime('stages', 'Site')}({output.span(node.span)})")
        arguments = [site, name, f"[{', '.join(map(self.bare, node.operands))}]"]
        arguments += [f"fields={self.expression(node.attributes)}"] if node.attributes else []
        arguments += [f"types={self.expression(node.types)}"] if node.types else []
        arguments += [f"regions={tuple_of([self.expression(each) for each in node.regions])}"] if node.regions else []
        return f"new.op({', '.join([*arguments, *['top=True'] * node.top])})"

    def _region(self, node: model.NewRegion) -> str:
        own = [parameter.variable for parameter in node.parameters]
        inputs = [name for name in model.free_in(node.terminator) if name not in own]
        function = self.function(f"{self.name}___{self.temporary('region')}", ["read", "new", *inputs, *own])
        self.returning(function, node.terminator)
        types = [self.as_list(each.type) if each.many else self.expression(each.type) for each in node.parameters]
        return f"new.{'block' if node.is_block else 'region'}({', '.join([tuple_of(types), function.name, *inputs])})"


def _fits_in_brackets(clause: model.Clause) -> bool:
    """Whether a comprehension of Python's own can say it."""
    names_item = isinstance(clause.pattern, model.Capture) and isinstance(clause.pattern.inner, model.Anything)
    return clause.pattern is None or (clause.each and names_item)


def literal(node: model.Literal, output: Output) -> str:
    value = node.value
    if isinstance(value, str) and node.is_op_name:
        return output.op_name(value)
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)


def _python_name(symbol: str) -> str:
    return next(name for name, function in vars(operators).items() if function is operators.OPERATORS[symbol])
