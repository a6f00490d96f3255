"""Outside data and tools for tests. What is missing skips the test, or fails it under CI=true."""

import importlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
CASES = ROOT / "tests" / "cases"


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is required under CI")
    pytest.skip(f"{what} is not available")


def shared(path=""):
    """A file or folder of the shared corpus."""
    if not (SHARED / path).exists():
        missing(f"../shared/{path}")
    return SHARED / path


def tool(name):
    return shutil.which(name) or missing(name)


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return missing(name)


def mlir_opt(text, *flags):
    """What mlir-opt prints for `text`, which it must accept."""
    command = [tool("mlir-opt-22"), "--allow-unregistered-dialect", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout
