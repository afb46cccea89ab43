"""Outside programs that some tests need."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TTYCADE = [sys.executable, "-P", "-m", "ttycade"]


def strict(environment):
    """The same, but there a DeprecationWarning from our own modules is an error."""
    folders = environment.get("PYTHONPATH"), str(ROOT / "tests" / "support" / "strict")
    return {**environment, "PYTHONPATH": os.pathsep.join(filter(None, folders))}


def need(program):
    """Its path. Without it the test is skipped; in CI, which installs everything, it fails."""
    if path := shutil.which(program) or shutil.which(program, path="/usr/sbin:/usr/games"):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")
