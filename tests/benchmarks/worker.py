"""Times one call inside a process of its own. Each task returns its seconds first."""

import json
import sys
import time
from pathlib import Path


def timed(function):
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def apply(rules, path):
    from rewrite_engine import engine

    ruleset = engine.load_rules(rules)
    module = engine.load_module(path, dialects=ruleset)
    seconds, _result = timed(lambda: engine.apply(module, ruleset))
    return seconds, sum(op.name.startswith("arith.") for op in module.walk())


def load(rules):
    from rewrite_engine import engine

    return timed(lambda: engine.load_rules(rules))[:1]


def round_trip(path):
    """The seconds, and the number of ops."""
    from rewrite_engine import engine

    text = Path(path).read_text()
    reading, module = timed(lambda: engine.parse_module(text))
    printing, _text = timed(lambda: module.to_text(locations=".loc." in path))
    return reading + printing, sum(1 for _ in module.walk())


def simplify(rules, path, output):
    """Loading the rules is part of the time."""
    from rewrite_engine import engine

    text = Path(path).read_text()
    applying, result = timed(lambda: engine.apply(engine.parse_module(text), engine.load_rules(rules)))
    printing, printed = timed(result.module.to_text)
    Path(output).write_text(printed)
    return (applying + printing,)


def feature(name, rules, path):
    """One feature of the API, with everything before it left out of the time."""
    import networkx as nx

    from rewrite_engine import engine

    if name == "apply":
        ruleset = engine.load_rules(rules)
        return timed(lambda: str(engine.apply(engine.load_module(path, dialects=ruleset), ruleset).module))[:1]
    module = engine.load_module(path)
    if name == "graph":
        graph, last = module.graph, list(module.walk())[-1]
        return timed(lambda: (list(nx.topological_sort(graph)), [nx.descendants(graph, last) for _ in range(1000)]))[:1]
    if name in ("save", "html"):
        trace = engine.apply(module, rules).trace
        return timed(trace.to_html if name == "html" else lambda: trace.save(f"{path}.jsonl"))[:1]
    calls = {
        "why-not": lambda: engine.why_not(module, rules, "factor_mul"),
        "validate": lambda: engine.apply(module, rules, validate=True),
        "run": lambda: engine.run(module, "f", 1),
    }
    return timed(calls[name])[:1]


def check(rules):
    from rewrite_engine.check import check_rules

    return timed(lambda: check_rules(rules))[:1]


def xdsl(rules, path):
    """The seconds of the pass alone, the arith ops left, and the seconds of reading, rewriting and printing."""
    from xdsl.context import Context
    from xdsl.dialects import arith, builtin, func, pdl
    from xdsl.parser import Parser
    from xdsl.transforms.apply_pdl import ApplyPDLPass

    context = Context()
    for dialect in (arith.Arith, builtin.Builtin, func.Func, pdl.PDL):
        context.load_dialect(dialect)
    reading, module = timed(Parser(context, Path(path).read_text()).parse_module)
    seconds, _ = timed(lambda: ApplyPDLPass(rules).apply(context, module))
    printing, text = timed(lambda: str(module))
    return seconds, text.count("arith."), reading + seconds + printing


def in_jaxlib(path, pipeline):
    """The seconds of reading, running the passes and printing, and the number of ops left."""
    from jax._src.interpreters import mlir
    from jaxlib.mlir import ir, passmanager

    def count(op):
        return 1 + sum(count(inner) for region in op.regions for block in region for inner in block)

    text = Path(path).read_text()
    with mlir.make_ir_context():
        seconds, module = timed(lambda: ir.Module.parse(text))
        if pipeline:
            seconds += timed(lambda: passmanager.PassManager.parse(pipeline).run(module.operation))[0]
        printing, _text = timed(lambda: module.operation.get_asm(enable_debug_info=".loc." in path))
        return seconds + printing, count(module.operation)


def jaxlib_round_trip(path):
    return in_jaxlib(path, "")


def export_simulator(path):
    """One step of MuJoCo's simulator, on the robot hand that comes with it."""
    import jax
    import mujoco
    from mujoco import mjx

    scene = Path(mjx.__file__).parent / "test_data" / "shadow_hand" / "scene_right.xml"
    model = mjx.put_model(mujoco.MjModel.from_xml_path(str(scene)))
    Path(path).write_text(jax.jit(mjx.step).lower(model, mjx.make_data(model)).as_text())
    return ()


def upstream_simplify(path):
    from jaxlib.mlir.dialects import stablehlo

    stablehlo.register_stablehlo_passes()
    return in_jaxlib(path, "builtin.module(func.func(stablehlo-aggressive-simplification,cse))")


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
