"""The kinds of LLVM's attributes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from rewrite_engine.ir.attributes import Attribute, DialectAttr, IntegerAttr
from rewrite_engine.ir.types import I32, I64
from rewrite_engine.opdef.kinds import EnumKind, FlagsKind, Kind
from rewrite_engine.text.opaque import respaced

if TYPE_CHECKING:
    from rewrite_engine.text.op_printer import OpPrinter
    from rewrite_engine.text.parser import Parser


class QuotedKind(EnumKind):
    """An enum whose cases are written as strings."""

    def write_body(self, value: str) -> str:
        return f'"{value}"'


class BitsKind(FlagsKind):
    """Flags that are stored as the bits of an i32."""

    def __init__(self, bits: Mapping[str, int]) -> None:
        super().__init__(" ".join(bits), "")
        self.bits = bits

    def decode(self, attribute: Attribute) -> tuple[str, ...] | None:
        if not isinstance(attribute, IntegerAttr):
            return None
        flags = tuple([flag for flag, bits in self.bits.items() if attribute.value & bits == bits])
        return flags if self.build(flags) is attribute else None

    def accepts(self, attribute: Attribute) -> bool:
        return self.decode(attribute) is not None

    def build(self, value: object) -> Attribute:
        """Numbers stand for their bits."""
        items = (value,) if isinstance(value, (str, int)) else self.items(value)
        flags = self._flags(tuple([item for item in items if not isinstance(item, int)]))
        numbers = [item for item in items if isinstance(item, int)]
        return IntegerAttr(reduce(or_, [*numbers, *[self.bits[flag] for flag in flags]], 0), I32)


class NoWrapKind(BitsKind):
    """Written without brackets, as `inbounds|nuw`. `inbounds` implies `nusw`."""

    def starts(self, p: Parser) -> bool:
        return p.peek_keyword() in (*self.choices, "none")

    def parse(self, p: Parser) -> Attribute:
        return self.build(self.read_body(p)) if self.starts(p) else super().parse(p)

    def print(self, p: OpPrinter, attribute: Attribute) -> str:
        return "|".join(self.decode(attribute) or ["none"]).replace("inbounds|nusw", "inbounds")


class MetadataKind(Kind):
    """`#llvm.name<...>`, which is kept as text. The short form is `<...>`."""

    def __init__(self, name: str) -> None:
        self.prefix = f"#llvm.{name}"
        self.name = f"{self.prefix}<...>"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DialectAttr) and attribute.text.partition("<")[0] == self.prefix

    def starts(self, p: Parser) -> bool:
        return p.at("<") or p.at("#")

    def parse(self, p: Parser) -> Attribute:
        return DialectAttr(respaced(self.prefix + p.balanced())) if p.at("<") else p.attribute(I64)

    def print(self, p: OpPrinter, attribute: Attribute) -> str:
        text = p.show(attribute)
        return text.removeprefix(self.prefix) or text


class HintKind(Kind):
    """`#llvm.name<...>`. MLIR ignores anything else under this attribute's name, unless it is given as a property."""

    def __init__(self, name: str) -> None:
        self.expected = MetadataKind(name)

    def is_property(self, attribute: Attribute) -> bool:
        return self.expected.accepts(attribute)


_CONVENTIONS = """
    ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc
    swifttailcc x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc
    ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc
    hhvm_ccc x86_intrcc avr_intrcc avr_builtincc amdgpu_vscc amdgpu_gscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc
    amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc aarch64_sve_vectorcallcc
    wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc
"""
_LINKAGES = (
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common"
)
_ATOMIC_OPERATIONS = """
    xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat
    fmaximum fminimum
"""
_ORDERINGS = {"not_atomic": 0, "unordered": 1, "monotonic": 2, "acquire": 4, "release": 5, "acq_rel": 6, "seq_cst": 7}
_ROUNDINGS = {"towardzero": 0, "tonearest": 1, "upward": 2, "downward": 3, "tonearestaway": 4, "dynamic": 7}
_FASTMATH = "nnan ninf nsz arcp contract afn reassoc"
_TAIL_CALLS = ("none tail musttail notail", "#llvm.tailcallkind<{}>")
_HINTS = "framePointerKind memory_effects target_features uwtableKind vec_type_hint"
_METADATA = """
    access_group alias_scope blockaddress blocktag dereferenceable di_expression di_label di_local_variable tbaa_tag
    vscale_range
"""

KINDS: dict[str, Kind] = {
    "overflow": BitsKind({"nsw": 1, "nuw": 2}),
    "no_wrap": NoWrapKind({"inbounds": 3, "nusw": 2, "nuw": 4}),
    "fastmath": FlagsKind(_FASTMATH, "#llvm.fastmath<{}>", {"fast": _FASTMATH}),
    "integer_predicate": QuotedKind("eq ne slt sle sgt sge ult ule ugt uge"),
    "float_predicate": QuotedKind("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"),
    "ordering": EnumKind(_ORDERINGS),
    "atomic_operation": EnumKind(_ATOMIC_OPERATIONS),
    "rounding": EnumKind(_ROUNDINGS),
    "exceptions": EnumKind("ignore maytrap strict"),
    "convention": EnumKind(_CONVENTIONS, "#llvm.cconv<{}>"),
    "tail_call": EnumKind(*_TAIL_CALLS),
    "bracketed_tail_call": EnumKind(*_TAIL_CALLS, brackets=True),
    "linkage": EnumKind(_LINKAGES, "#llvm.linkage<{}>"),
    "visibility": EnumKind("default hidden protected"),
    "unnamed_addr": EnumKind("none local_unnamed_addr unnamed_addr"),
    **{name: MetadataKind(name) for name in _METADATA.split()},
    **{name: HintKind(name) for name in _HINTS.split()},
}

FASTMATH = "promise fastmathFlags: fastmath = <none>"
ALIASING = (
    "promise access_groups?: list(access_group), promise alias_scopes?: list(alias_scope),"
    "promise noalias_scopes?: list(alias_scope), promise tbaa?: list(tbaa_tag)"
)
PARAMETERS = "arg_attrs?: list(dict), res_attrs?: list(dict)"
BUNDLES = "op_bundle_sizes: array<i32> = [], op_bundle_tags?: list(string)"
