"""One large file on several cores."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rewrite_engine.cli.main import run
from rewrite_engine.diagnostics import Source
from rewrite_engine.text import shares
from tests.support import rwr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares a file")
SHARED = "wait for other cores"
RULES = """
import licm
import scf_to_cf
rule double: arith.addi($x, $x) => arith.shli($x, const(1))
"""


def function(number, rng, count, indent):
    """Calls, loops, an alias, and a named op whose region takes fresh labels as it is read."""
    lines = [
        f"func.func @f{number}(%a: i32, %n: index, %m: memref<4xi32>) -> i32 {{",
        "  %v0 = arith.addi %a, %a : i32",
    ]
    for i in range(1, 21):
        lines += [
            f"  %v{i} = scf.for %i = %n to %n step %n iter_args(%x = %v{i - 1}) -> (i32) {{",
            f"    %r{i} = arith.{rng.choice(['addi', 'muli'])} %a, %a : i32",
            f"    %q = arith.xori %r{i}, %x {{note = #map{number // 50}}} : i32",
            "    scf.yield %q : i32",
            "  }",
        ]
    lines += [
        "  linalg.fill ins(%v20 : i32) outs(%m : memref<4xi32>)",
        f"  %c = call @f{rng.randrange(count)}(%v20, %n, %m) : (i32, index, memref<4xi32>) -> i32",
        "  return %c : i32",
        "}",
    ]
    return "".join(f"{indent}{line}\n" for line in lines)


def program(count=100, wrapped=False):
    rng = random.Random(count)
    aliases = "".join(f"#map{i} = affine_map<(d0) -> (d0 + {i})>\n" for i in range(count // 50 + 2))
    body = "".join(function(number, rng, count, "  " * wrapped) for number in range(count))
    return aliases + (f"module @m attributes {{a = 1}} {{\n{body}}}\n" if wrapped else body)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.rwr").write_text(RULES)


def both(text, *words):
    Path("in.mlir").write_bytes(text.encode())
    alone, together = (rwr("apply", "-r", "r.rwr", "in.mlir", "--timing", "-j", jobs, *words) for jobs in (1, 2))
    assert (together.returncode, together.stdout) == (alone.returncode, alone.stdout)
    untimed = [sorted(re.sub(r"(?m)^.* s  .*\n", "", done.stderr).splitlines()) for done in (alone, together)]
    assert untimed[0] == untimed[1] and SHARED not in alone.stderr
    return together


@pytest.mark.parametrize(
    ("text", "words"),
    [(program(), ["--stats"]), ("\ufeff// é\n" + program(wrapped=True).replace("\n", "\r\n"), ["--generic"])],
    ids=["plain", "in a module, saved on Windows"],
)
def test_the_output_is_that_of_one_process(text, words):
    done = both(text, *words)
    assert SHARED in done.stderr and "scf.for" not in done.stdout and "#map1 = " in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "func.func @f99(",
            "func.func @f98() {\n  return\n}\nfunc.func @f1() {\n  return\n}\nfunc.func @f99(",
            "redefinition",
        ),
        ("func.func @f99(", "func.func @g() {\n  call @f1() : () -> ()\n  return\n}\nfunc.func @f99(", "in.mlir:10"),
    ],
    ids=["a symbol in two shares", "a wrong call to another share"],
)
def test_a_fault_between_shares_is_found_in_its_place(old, new, message):
    done = both(program().replace(old, new.replace("@f98", "@g")))
    assert done.returncode == 1 and message in done.stderr


@pytest.mark.parametrize(
    "rule",
    [
        "$op @ linalg.fill(_...) where len(ops_named(parent(parent($op)), func.func)) == 100 => []",
        "$op @ linalg.fill(_...) where len(block_ops(block_of(parent($op)), 200)) == 100 => []",
        '$op @ func.func() {sym_name = "f99"} where attribute($op, "late") == none => func.func() {late = 1}',
    ],
    ids=["counts the functions", "walks the top block", "changes a function"],
)
def test_rules_that_go_beyond_their_function_see_the_whole_module(rule):
    Path("r.rwr").write_text(f"rule beyond: {rule}")
    done = both(program())
    assert SHARED not in done.stderr and ("linalg.fill" not in done.stdout or "late" in done.stdout)


@pytest.mark.parametrize(
    "text",
    [
        program(wrapped=True) + program(wrapped=True).partition("(d0 + 3)>\n")[2].replace("@m ", "@n "),
        program(wrapped=True) + "func.func private @after()\n",
        "module {\n}\n".join(["", program().replace("#map0 = ", "#unused = 1\n#map0 = ")]),
        "#map9 = #my.list<[\n#my.a,\n#my.a]>\n" + program().replace("note = #map0", "note = #map9"),
        program(wrapped=True).replace("\n  ", "\n").replace("\n  ", "\n"),
        program().rstrip(),
    ],
    ids=[
        "two modules",
        "an op after the module",
        "a module first",
        "an alias of two lines",
        "no indents",
        "no line end",
    ],
)
def test_odd_layouts_give_the_output_of_one_process(text):
    assert both(text).returncode == 0


def test_stopping_the_command_stops_its_processes_and_writes_nothing():
    Path("in.mlir").write_text(program(1000))
    words = [sys.executable, "-m", "rewrite_engine", "apply", "-r", "r.rwr", "in.mlir", "-j", "2", "-o", "out.mlir"]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (children := _children(process.pid)):
            time.sleep(0.005)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM and process.stderr.read() == b""
    assert not os.path.exists(f"/proc/{children[0]}") and sorted(os.listdir()) == ["in.mlir", "r.rwr"]


def _children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            found += [status.parent.name] if f"\nPPid:\t{pid}\n" in status.read_text() else []
        except OSError:
            continue
    return found


@pytest.mark.parametrize(
    "text",
    [
        program(1),
        program().replace("call @f", "call @missing"),
        program() + '{-#\n  dialect_resources: {\n    builtin: {w: "0x0400000001000000"}\n  }\n#-}\n',
        function(0, random.Random(0), 1, "").replace("  return", "  // x\n" * 90_000 + "  return") + program(3),
    ],
    ids=["one function", "an unknown symbol", "resources", "one function is most of it"],
)
def test_text_that_is_not_shared(text):
    assert shares.Layout(Source(text)).shares(4) == []


def test_shares_cover_each_function_once_and_read_at_most_twice_the_text():
    text = program(400, wrapped=True)
    assert [shares.shares_wanted(each, 16) for each in (program(10), text, text + "// " + "x" * 10**8)] == [0, 8, 1]
    found = shares.Layout(Source(text)).shares(64)
    assert (
        len(found) > 2 and "".join(text[share.own.start : share.own.stop] for share in found).count("func.func") == 400
    )
    assert sum(len(part) for share in found for part in [share.own, *share.guests]) <= 2 * len(text)


@pytest.mark.parametrize("jobs", ["1", "2", "3"])
def test_a_process_takes_a_long_file_in_turns(monkeypatch, capfd, jobs):
    Path("in.mlir").write_text(program())
    whole = rwr("apply", "-r", "r.rwr", "in.mlir", "-j", 1).stdout
    monkeypatch.setattr(shares, "MOST_LINES", 2000)
    monkeypatch.setattr(shares, "LEAST_LINES", 500)
    assert shares.shares_wanted(program(), int(jobs)) == 6
    assert run(["apply", "-r", "r.rwr", "in.mlir", "-o", "out.mlir", "--timing", "-j", jobs]) == 0
    assert SHARED in capfd.readouterr().err and Path("out.mlir").read_text() == whole
