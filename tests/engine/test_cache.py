"""No state of the cache changes a result."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import rwr

ADD = "func.func @f(%a: i32) -> i32 {\n  %s = arith.addi %a, %a : i32\n  return %s : i32\n}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RWR_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "lib.rwr").write_text("def n() = 1")
    (tmp_path / "main.rwr").write_text('import "lib.rwr"\nrule r: arith.addi(_, _) => const(n())')
    return tmp_path


def constant(folder):
    done = rwr("apply", "-r", folder / "main.rwr", stdin=ADD)
    assert (done.returncode, done.stderr) == (0, "")
    return int(done.stdout.partition("constant")[2].split()[0])


def test_a_warm_run_imports_nothing_heavy(folder):
    constant(folder)
    command = [sys.executable, "-X", "importtime", "-m", "rewrite_engine", "apply", "-r", folder / "main.rwr"]
    lines = subprocess.run(command, input=ADD, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "rewrite_engine.rules.runtime.run" in imported
    assert imported.isdisjoint({"pyparsing", "numpy", "networkx", "dataclasses", "rewrite_engine.rules.compiler"})


def test_editing_an_import_is_noticed(folder):
    assert constant(folder) == 1
    (folder / "lib.rwr").write_text("def n() = 2")
    assert constant(folder) == 2
    (folder / "lib.rwr").unlink()
    assert "cannot read" in rwr("apply", "-r", folder / "main.rwr", stdin=ADD).stderr


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"1", b"2")])
def test_a_damaged_entry_is_ignored(folder, damage):
    constant(folder)
    entries = list((folder / "cache").iterdir())
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert entries
    assert constant(folder) == 1


def test_a_cache_that_cannot_be_written(folder):
    (folder / "cache").write_text("a file in the way")
    assert constant(folder) == 1


def test_racing_processes(folder):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(constant, [folder] * 4)) == [1] * 4
    assert not list((folder / "cache").glob("*.tmp"))
