"""Each run is a new process, on a small package whose kernel depends on two other files."""

import os
import shutil
import subprocess
import sys

import pytest

from topicboost.parallel.sources import _imported_modules

FILES = {
    "__init__.py": "from sample import unrelated\n",
    "constants.py": "FACTOR = 2\n",
    "unrelated.py": "",
    "helpers.py": """
from sample import constants
from topicboost.parallel.compile import helper

@helper
def scaled(x):
    return x * constants.FACTOR
""",
    "kernels.py": """
from sample.helpers import scaled
from topicboost.parallel.compile import kernel

@kernel
def answer(x):
    return scaled(x) + 1
""",
}
COMPILED, CACHED = 0, 1


def run(folder, before_call=""):
    """The kernel's answer for 10, and its number of cache hits."""
    script = f"""
from sample.kernels import answer
{before_call}
print(answer(10), sum(answer.stats.cache_hits.values()))
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return tuple(map(int, done.stdout.split()))


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    (folder / "sample").mkdir()
    for name, code in FILES.items():
        (folder / "sample" / name).write_text(code)
    assert run(folder) == (21, COMPILED)
    return folder


@pytest.fixture
def folder(compiled_once, tmp_path):
    return shutil.copytree(compiled_once, tmp_path / "copy")


def test_a_second_process_hits_the_cache_whatever_happened_to_other_modules(folder):
    (folder / "sample" / "unrelated.py").write_text("CHANGED = True\n")
    assert run(folder) == (21, CACHED)


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"), [("helpers.py", "x * ", "x + ", 13), ("constants.py", "2", "3", 31)]
)
def test_a_change_in_another_file_recompiles(folder, name, old, new, expected):
    (folder / "sample" / name).write_text(FILES[name].replace(old, new))
    assert run(folder) == (expected, COMPILED)


def test_code_that_is_replaced_while_it_runs_is_not_saved_as_the_new_code(folder):
    upgrade = "import time; time.sleep(0.05); print('FACTOR = 3', file=open('sample/constants.py', 'w'))"
    assert run(folder, upgrade) == (21, COMPILED)
    assert run(folder) == (31, COMPILED)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:1000] + bytes(500) + data[1500:]], ids=["empty", "zeroed"]
)
def test_a_damaged_entry_is_compiled_again_and_replaced(folder, damage):
    (entry,) = folder.rglob("*.kernel")
    entry.write_bytes(damage(entry.read_bytes()))
    assert run(folder) == (21, COMPILED)
    assert run(folder) == (21, CACHED)


def test_an_entry_that_cannot_be_written_is_no_error(folder):
    (entry,) = folder.rglob("*.kernel")
    entry.unlink()
    entry.mkdir()
    assert run(folder) == (21, COMPILED)


def test_every_form_of_import_is_followed():
    code = """import topicboost.errors as errors
from topicboost.parallel import (
    lanes,
    threads,
)
from topicboost.tables import read
import topicboosting, numpy
def later():
    from topicboost import progress
"""
    expected = ["errors", "parallel.lanes", "parallel.threads", "tables", "progress"]
    assert _imported_modules(code, "topicboost") == [f"topicboost.{name}" for name in expected]
