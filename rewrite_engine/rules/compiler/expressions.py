"""Checks a term in expression position and turns it into Python.

Nothing from a rule file reaches the generated code except through `repr`, a checked identifier or a fixed operator.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from rewrite_engine.diagnostics import Error, Span, counted, suggestion
from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.lang import tree
from rewrite_engine.rules.compiler import mistakes, model
from rewrite_engine.rules.compiler.attribute_terms import AttributeTerms
from rewrite_engine.rules.compiler.context import Alias, Context, Local, Scope
from rewrite_engine.rules.compiler.model import Code
from rewrite_engine.rules.compiler.patterns import PatternTranslator
from rewrite_engine.rules.compiler.steps import Lowering, comprehension, tuple_of
from rewrite_engine.rules.functions import catalogue
from rewrite_engine.rules.runtime.support import parse_literal

_PATTERN_ONLY = {
    "|": "'|' joins patterns; write 'or' for conditions, and bit_or for numbers",
    "@": "'@' names part of a pattern",
}


class Translator(PatternTranslator):
    """Translates one rule or def. `simple` stays true while it needs no context beyond the match."""

    def __init__(self, context: Context, conversion: bool = False, recursive: bool = False) -> None:
        super().__init__(context)
        self.simple = True
        self.conversion = conversion
        # A def that calls itself can double a number or a list at each step, so its sums and products are bounded.
        self.recursive = recursive
        # In a conversion, `let` and the result see converted operands, and conditions see the original ones.
        self._converting = False

    def _invalid(self, message: str, span: Span) -> Code:
        self.context.error(message, span)
        return Code(span, "None")

    def expression(self, term: tree.Term, scope: Scope) -> Code:
        if isinstance(term, tree.Variable):
            return self._read(term, scope)
        if (call := self._op_call(term, scope)) is not None:
            return self._build(call, term, scope)
        self.simple = False
        match term:
            case tree.Literal(value=float(number)) if not math.isfinite(number):
                return Code(term.span, f"float('{number}')")
            case tree.Literal():
                return Code(term.span, f"({term.value!r})" if repr(term.value)[0] == "-" else repr(term.value))
            case tree.Name() if "." in term.text:
                return Code(term.span, self.context.op_name(self.context.definition(term).name))
            case tree.Name() | tree.Mlir():
                return self._mlir(term, scope)
            case tree.List():
                return Code(term.span, tuple_of(self._spread(term.items, scope)))
            case tree.Struct():
                return Code(term.span, self._mapping(term.fields, None, scope))
            case tree.Call():
                return self._function(term, scope)
            case tree.Unary(operator="not" | "-"):
                operand = self.expression(term.operand, scope)
                return Code(term.span, f"({term.operator} {operand.text})", operand.operands)
            case tree.Unary():
                return self._invalid(f"'{term.operator}' belongs in a list of operands or items", term.span)
            case tree.Binary():
                return self._binary(term, scope)
            case tree.Comprehension():
                items = self._generator(term.clauses, scope, lambda inner: self.expression(term.item, inner).text)
                return Code(term.span, f"tuple([{items}])")
            case tree.Region():
                return self._region(term, scope)
        return self._choice(term, scope, self.expression)

    def result(self, term: tree.Term, scope: Scope, firing: str) -> Code:
        """Python that replaces the root and says whether it did. `firing` holds the first arguments of that call."""
        self._converting = self.conversion
        if isinstance(term, tree.Conditional | tree.Guarded):
            self.simple = False
            return self._choice(term, scope, lambda branch, inner: self.result(branch, inner, firing))
        if (call := self._op_call(term, scope)) is not None:
            return self._build(call, term, scope, firing)
        value = self.expression(term, scope)
        method = "replace" if self.conversion else "forward" if self.simple and value.single else "offer"
        return Code(term.span, f"run.{method}({firing}, {value.text})", (value,))

    def clauses(self, clauses: Sequence[tree.Clause], scope: Scope) -> tuple[tuple[model.Clause, ...], Scope]:
        """The clauses, with each `and` split up, and the scope that follows them."""
        done: list[model.Clause] = []
        converting = self._converting
        for clause in clauses:
            self.simple = False
            self._converting = converting or (self.conversion and clause.keyword == "let" and not scope.inlining)
            if clause.target is None:
                self._converting = False
                done += [self._condition(term, scope) for term in _conjuncts(clause.value)]
                continue
            value = self.expression(clause.value, scope)
            found = scope.find(clause.target.name) if isinstance(clause.target, tree.Variable) else None
            if clause.keyword == "let" and isinstance(found, Local):
                message = f"{clause.target.span.text} is already bound on line {found.span.line}; pick another name"
                self.context.error(message, clause.target.span)
            scope = scope.child(shadows=True) if clause.keyword == "for" else scope
            pattern = self.pattern(clause.target, scope, "data")
            scope.shadows = False
            done.append(model.Clause(clause.span, value, pattern, each=clause.keyword == "for"))
        self._converting = converting
        return tuple(done), scope

    def _condition(self, term: tree.Term, scope: Scope) -> model.Clause:
        if isinstance(term, tree.Binary) and term.operator == "is":
            value = self.expression(term.left, scope)
            return model.Clause(term.span, value, self.pattern(term.right, scope, "data"))
        return model.Clause(term.span, self.expression(term, scope))

    def _generator(self, clauses: Sequence[tree.Clause], scope: Scope, item: Callable[[Scope], str]) -> str:
        checked, inner = self.clauses(clauses, scope.child())
        lowering = Lowering(self.context)
        lowering.clauses(checked)
        return comprehension(lowering.use(item(inner)), lowering.steps)

    def _choice(self, term: tree.Term, scope: Scope, branch: Callable[[tree.Term, Scope], Code]) -> Code:
        if isinstance(term, tree.Guarded):
            found = self._generator(term.clauses, scope, lambda inner: branch(term.result, inner).text)
            return Code(term.span, f"first(({found}), lambda: unmet({self.context.span(term.span)}))")
        assert isinstance(term, tree.Conditional)
        if any(isinstance(part, tree.Binary) and part.operator == "is" for part in _conjuncts(term.condition)):
            clause = tree.Clause(term.span, "if", None, term.condition)
            found = self._generator([clause], scope, lambda inner: branch(term.then, inner).text)
            return Code(term.span, f"first(({found}), lambda: {branch(term.otherwise, scope).text})")
        converting, self._converting = self._converting, False
        condition = self.expression(term.condition, scope).text
        self._converting = converting
        return Code(
            term.span, f"({branch(term.then, scope).text} if {condition} else {branch(term.otherwise, scope).text})"
        )

    def _read(self, variable: tree.Variable, scope: Scope) -> Code:
        found = scope.find(variable.name)
        if isinstance(found, Alias) and found.name not in self.bound:
            return self.expression(found.term, found.scope)
        if found is None or found.name not in self.bound:
            hint = suggestion(variable.name, set(scope.names()) - {variable.name})
            return self._invalid(f"{variable.name} is not bound{hint}", variable.span)
        local = isinstance(found, Local) and found
        if local and local.operand and self._converting:
            self.simple = False
            return Code(variable.span, f"run.converted({found.name})", single=local.single)
        return Code(variable.span, found.name, single=bool(local and local.single))

    def _mlir(self, term: tree.Name | tree.Mlir, scope: Scope) -> Code:
        text = term.text
        try:
            parse_literal(text)
        except Error as error:
            if isinstance(term, tree.Mlir):
                return self._invalid(error.message, term.span)
            if text == "_":
                return self._invalid("'_' matches anything in a pattern, but has no value", term.span)
            meant = f"${text}" if scope.find(f"${text}") else f"{text}()" if self.is_function(text, scope) else ""
            hint = f"; did you mean '{meant}'?" if meant else f"; {mistakes.bare_name_hint(text)}"
            return self._invalid(f"unknown name '{text}'{hint}", term.span)
        return Code(term.span, self.context.constant("mlir", f"parse_literal({text!r})"))

    def _spread(self, terms: Sequence[tree.Term], scope: Scope) -> list[str]:
        return [
            f"*spread({self.expression(term.operand, scope).text})"
            if tree.is_suffixed(term)
            else self.expression(term, scope).text
            for term in terms
        ]

    def _mapping(self, fields: Sequence[tree.Field], definition: OpDef | None, scope: Scope) -> str:
        self.simple = False
        entries = []
        for field in fields:
            if not field.name:
                if not tree.is_spread(field.value):
                    return self._invalid("expected 'name = value' or '$attributes...'", field.span).text
                entries.append(f"**{self.expression(field.value.operand, scope).text}")
                continue
            value = AttributeTerms(self.context, matching=False).value(definition, field)
            bare = isinstance(value, tree.Name) and value.span == field.span
            entries.append(f"{field.name!r}: {'UNIT' if bare else self.expression(value, scope).text}")
        return f"{{{', '.join(entries)}}}"

    def _binary(self, term: tree.Binary, scope: Scope) -> Code:
        operator = term.operator
        if operator in _PATTERN_ONLY:
            return self._invalid(_PATTERN_ONLY[operator], term.span)
        if operator == ":":
            if isinstance(term.left, tree.Call) and term.left.head[1] == "const":
                return self._function(term.left._replace(arguments=(*term.left.arguments, term.right)), scope)
            return self._invalid("only an op or a constant that is being built can be given a type", term.span)
        parts = _conjuncts(term._replace(operator="is") if operator == "is not" else term)
        if any(isinstance(part, tree.Binary) and part.operator == "is" for part in parts):
            clauses = [tree.Clause(part.span, "if", None, part) for part in parts]
            test = f"any({self._generator(clauses, scope, lambda _: 'True')})"
            return Code(term.span, f"(not {test})" if operator == "is not" else test)
        left, right = self.expression(term.left, scope), self.expression(term.right, scope)
        if mistake := mistakes.misused_operator(term, left, right):
            return self._invalid(mistake, term.span)
        forms = {"[]": "{}[{}]", "#": "result_at({}, {})", "/": "divide({}, {})", "%": "remainder({}, {})"}
        sides = type(term.left), type(term.right)
        if tree.Mlir in sides:
            forms |= {"==": "is_spelled({}, {})", "!=": "(not is_spelled({}, {}))"}
        if self.recursive and tree.Literal not in sides:
            forms["+"] = "bounded({} + {})"
        if tree.List in sides or (self.recursive and tree.Literal not in sides):
            forms["*"] = "times({}, {})"
        if operator == "[]" and isinstance(term.left, tree.Literal):
            return self._invalid("only a list or a struct can be indexed", term.span)
        return Code(
            term.span, forms.get(operator, f"({{}} {operator} {{}})").format(left.text, right.text), (left, right)
        )

    def is_function(self, name: str, scope: Scope) -> bool:
        return name in scope.file.definitions or name in self.context.helpers or name in catalogue()

    def report_unknown(self, name: tree.Name, scope: Scope, noun: str) -> None:
        hint = suggestion(name.text, [*scope.file.definitions, *self.context.helpers, *catalogue()])
        ops = mistakes.ops_meant(name.text, self.context.registry.names())
        if self.is_function(name.text, scope):
            self.context.error(f"'{name.text}' is a function, not a pattern; call it in a 'where' clause", name.span)
        else:
            hint = f"; did you mean '{ops[0]}'?" if ops else hint
            self.context.unknown(f"unknown {noun} '{name.text}'{hint}", name.span)

    def _function(self, call: tree.Call, scope: Scope) -> Code:
        head = scope.resolve(call.head)
        assert isinstance(head, tree.Name)
        name = head.text
        if call.fields or call.regions:
            self.context.error(f"'{name}' is not an op, so it has no attributes or regions", call.span)
        if any(map(tree.is_spread, call.arguments)):
            return self._invalid("'...' spreads into a list or an op's operands, not into a function", call.span)
        arguments = tuple(self.expression(argument, scope) for argument in call.arguments)
        definition, file = scope.file.definitions.get(name, (None, scope.file))
        least, most, leading = 0, len(arguments), ["run"]
        if definition and definition.keyword == "pattern":
            return self._invalid(f"'{name}' is a pattern; test a value against it with 'is'", call.span)
        if definition:
            least = most = len(definition.parameters)
            target = self.context.function_names[definition.span]
            self.context.needed[target] = definition, file
        elif name in self.context.helpers:
            target, leading = "run.helper", [repr(name)]
        elif builtin := catalogue().get(name):
            target = f"fn_{name}"
            least, leading = builtin.least, leading if builtin.takes_run else []
            most = builtin.most if builtin.most is not None else max(len(arguments), least)
            self.context.imports.add(f"from {builtin.module} import {builtin.python_name} as {target}")
        else:
            self.report_unknown(head, scope, "function")
            return Code(call.span, "None")
        if not least <= len(arguments) <= most:
            wanted = counted(most, "argument") if least == most else f"{least} to {most} arguments"
            self.context.error(f"{name} takes {wanted}, not {len(arguments)}", call.span)
        return Code(call.span, f"{target}({', '.join([*leading, *(a.text for a in arguments)])})", arguments)

    @staticmethod
    def _op_call(term: tree.Term, scope: Scope) -> tree.Call | None:
        """The call that builds an op, if the term is one, with or without a type."""
        call = term.left if isinstance(term, tree.Binary) and term.operator == ":" else term
        if not isinstance(call, tree.Call):
            return None
        head = scope.resolve(call.head)
        return call if not isinstance(head, tree.Name) or "." in head.text else None

    def _build(self, call: tree.Call, term: tree.Term, scope: Scope, firing: str = "") -> Code:
        """With a `firing`, the op replaces the root."""
        head = scope.resolve(call.head)
        definition = self.context.definition(head) if isinstance(head, tree.Name) else None
        name = self.context.op_name(definition.name) if definition else f"op_name({self.expression(head, scope).text})"
        if definition:
            self.context.check_operand_count(definition, call, any(isinstance(a, tree.List) for a in call.arguments))
        codes: list[Code] = []
        if any(map(tree.is_suffixed, call.arguments)):
            operands, single = self._spread(call.arguments, scope), False
        else:
            codes = [self.expression(argument, scope) for argument in call.arguments]
            operands, single = [code.text for code in codes], all(code.single for code in codes)
        for argument in call.arguments:
            if isinstance(argument, tree.Literal) and argument.value is not None:
                self.context.error(
                    f"an operand is never a bare literal; write const({argument.span.text})", argument.span
                )
        options = [f"fields={self._mapping(call.fields, definition, scope)}"] if call.fields else []
        if isinstance(term, tree.Binary):
            options.append(f"types={self.expression(term.right, scope).text}")
        elif not firing and definition and self.context.registry.get(definition.name) and _needs_type(definition):
            self.context.error(f"{definition.name} cannot infer its type; add ': type' after it", call.span)
        if call.regions:
            options.append(f"regions={tuple_of(self._spread(call.regions, scope))}")
        self.simple &= single and not options and definition is not None and not self.conversion
        site = self.context.constant("site", f"Site({self.context.span(call.span)})  # {name if definition else None}")
        method = "rebuild" if firing else "build"
        if self.simple and definition:
            variables = model.variables_in(" ".join(operands))
            root = ["op.name", "op.attrs", "op.type"] if firing else []
            method, site = f"{method}_plain", tuple_of([site, *root, *(f"{name}.type" for name in variables)])
        arguments = filter(None, [firing, site, name, f"[{', '.join(operands)}]", *options])
        build = model.Build(definition, name, site) if self.simple and definition else None
        return Code(term.span, f"run.{method}({', '.join(arguments)})", tuple(codes) if build else (), True, build)

    def _region(self, region: tree.Region, scope: Scope) -> Code:
        inner, names, types = scope.child(), [], []
        for argument in region.arguments:
            left = argument.left if isinstance(argument, tree.Binary) and argument.operator == ":" else None
            many = tree.is_spread(left)
            variable = left.operand if tree.is_spread(left) else left
            if not isinstance(argument, tree.Binary) or not isinstance(variable, tree.Variable | tree.Name):
                return self._invalid("a new region's arguments are '$name: type' or '$names...: types'", argument.span)
            names.append(self.python_name(variable[1]))
            self.bound[names[-1]] = None
            inner.variables[variable[1]] = Local(names[-1], variable.span, single=not many)
            type = self.expression(argument.right, scope).text
            types.append(f"spread({type})" if many else type)

        def terminator(term: tree.Term, scope: Scope) -> Code:
            if isinstance(term, tree.Conditional | tree.Guarded):
                return self._choice(term, scope, terminator)
            if isinstance(term, tree.Call) and self._op_call(term, scope):
                term = tree.Binary(term.span, ":", term, tree.List(term.span, ()))
            return self.expression(term, scope)

        body = terminator(region.body, inner).text
        return Code(region.span, f"run.region({tuple_of(types)}, lambda {', '.join(names)}: {body})")


def _conjuncts(term: tree.Term) -> list[tree.Term]:
    if isinstance(term, tree.Binary) and term.operator == "and":
        return [*_conjuncts(term.left), *_conjuncts(term.right)]
    return [term]


def _needs_type(op: OpDef) -> bool:
    return not op.infer and not op.terminator and (op.open or bool(op.results))
