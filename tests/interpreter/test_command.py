import ml_dtypes
import numpy as np
import pytest

from rewrite_engine.cli.main import run

PROGRAM = """
func.func @main(%a: tensor<2xbf16>, %b: tensor<2xbf16>) -> tensor<2xbf16> {
  %r = arith.subf %a, %b : tensor<2xbf16>
  return %r : tensor<2xbf16>
}
func.func @swap(%m: memref<i32>, %new: i32) -> i32 {
  %old = memref.load %m[] : memref<i32>
  memref.store %new, %m[] : memref<i32>
  return %old : i32
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.mlir").write_text(PROGRAM)
    (tmp_path / "text.npy").write_text("no array")
    np.save("a.npy", np.array([5, 7], ml_dtypes.bfloat16))
    np.savez("both.npz", np.array([5, 7]), np.array([1, 1.5]))


def test_files_in_and_out():
    assert run(["run", "p.mlir", "--entry", "main", "a.npy", "[1, 2]", "-o", "r.npy"]) == 0
    assert np.load("r.npy").view(ml_dtypes.bfloat16).tolist() == [4, 5]
    assert run(["run", "p.mlir", "--entry", "swap", "3", "-4", "-o", "r.npz"]) == 0
    assert dict(np.load("r.npz")) == {"arr_0": 3, "arg_0": -4}


def test_printing(capsys):
    assert run(["run", "p.mlir", "both.npz"]) == run(["run", "p.mlir", "3", "4", "--entry", "swap"]) == 0
    assert capsys.readouterr().out == "[4, 5.5]\n3\nargument 0 = 4\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("a.npy", 1, "p.mlir:2:1: error: @main takes 2 arguments, not 1"),
        ("gone.npy", 1, "gone.npy: No such file"),
        ("text.npy", 1, "text.npy does not hold NumPy arrays"),
        ("three", 1, "neither a .npy"),
        ("--entry swap 1 2 -o r.npy", 1, "use .npz"),
        ("both.npz -o r.txt", 2, "OUT must end in .npy or .npz"),
    ],
)
def test_mistakes(words, status, message, capsys):
    assert run(["run", "p.mlir", *words.split()]) == status
    assert message in capsys.readouterr().err
