"""Inputs for the shipped lowering passes. Each function has a rule set's name, and gives about `n` ops for it."""

SPARSE = "#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>\n"


def chain(count, type, step, arguments="", keyword="func.func"):
    """A function in which `step(i)` computes %v{i + 1} from %v{i}."""
    body = "".join(f"{step(i)}\n" for i in range(count))
    return f"{keyword} @f(%v0: {type}{arguments}) -> {type} {{\n{body}return %v{count} : {type}\n}}\n"


def tosa_make_broadcastable(n):
    """Every op needs a reshape. mlir-opt reads this with --mlir-very-unsafe-disable-verifier-on-parsing."""
    full = "tensor<2x3x4xf32>"
    lower = ["tensor<f32>", "tensor<4xf32>", "tensor<3x1xf32>", "tensor<3x4xf32>"]

    def step(i):
        name = ("add", "sub", "maximum")[i % 3]
        return f"%v{i + 1} = tosa.{name} %v{i}, %a{i % 4} : ({full}, {lower[i % 4]}) -> {full}"

    return chain(n, full, step, "".join(f", %a{i}: {type}" for i, type in enumerate(lower)))


def _generic(i, empty="tensor.empty()", dialect="arith."):
    return (
        f"%e{i} = {empty} : tensor<f32>\n"
        f"%v{i + 1} = linalg.generic {{indexing_maps = [#map, #map, #map], iterator_types = []}}"
        f" ins(%v{i}, %a : tensor<f32>, tensor<f32>) outs(%e{i} : tensor<f32>) {{\n"
        f"^bb0(%x: f32, %y: f32, %z: f32):\n%r = {dialect}{('addf', 'mulf')[i % 2]} %x, %y : f32\n"
        "linalg.yield %r : f32\n} -> tensor<f32>"
    )


def detensorize(n, functions=None):
    """The ops in the bodies count, so there are n / 4 generics.

    By default each function has about 100 ops, because MLIR's pass runs out of memory on one long function.
    """
    functions = functions or max(n // 100, 1)
    function = chain(n // 4 // functions, "tensor<f32>", _generic, ", %a: tensor<f32>")
    return "#map = affine_map<() -> ()>\n" + "".join(function.replace("@f", f"@f{i}") for i in range(functions))


def detensorize_branches(n):
    """For detensorize too: a block for each generic."""

    def step(i):
        generic = _generic(i).replace(f"%v{i + 1} =", f"%w{i} =")
        return f"{generic}\ncf.br ^b{i}(%w{i} : tensor<f32>)\n^b{i}(%v{i + 1}: tensor<f32>):"

    return "#map = affine_map<() -> ()>\n" + chain(n // 5, "tensor<f32>", step, ", %a: tensor<f32>")


def upgrade_2021(n):
    text = chain(n // 4, "tensor<f32>", lambda i: _generic(i, "linalg.init_tensor []", ""), ", %a: tensor<f32>", "func")
    return "#map = affine_map<() -> ()>\n" + text


def _unary(n, type):
    return chain(n, type, lambda i: f"%v{i + 1} = chlo.{('atan', 'asinh')[i % 2]} %v{i} : {type} -> {type}")


def sparse_chlo_to_linalg(n):
    return SPARSE + _unary(n, "tensor<?x8xf32, #rows>")


def chlo_to_linalg(n):
    return _unary(n, "tensor<?x8xf32>")


def hlo_to_memref(n):
    """Each op views the view before it."""
    type = "tensor<?x?xf32>"
    names = ["dynamic_broadcast_in_dim {}, %shape, dims = [0, 1]", "dynamic_reshape {}, %shape"]

    def step(i):
        return f"%v{i + 1} = stablehlo.{names[i % 2].format(f'%v{i}')} : ({type}, tensor<2xindex>) -> {type}"

    return chain(n, type, step, ", %shape: tensor<2xindex>")


def signless(n):
    type = "tensor<4xui8>"
    return chain(n, type, lambda i: f"%v{i + 1} = stablehlo.{('add', 'multiply', 'xor')[i % 3]} %v{i}, %v0 : {type}")


INPUTS = {
    make.__name__: make
    for make in (
        tosa_make_broadcastable,
        detensorize,
        upgrade_2021,
        sparse_chlo_to_linalg,
        chlo_to_linalg,
        hlo_to_memref,
        signless,
    )
}
