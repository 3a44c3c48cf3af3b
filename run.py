"""Run a command in the project's own environment, which is set up first. It needs only Python.

    python3 run.py topicboost train examples/tickets.csv -o tickets.topicboost
    python3 run.py pytest

`topicboost` gets only the libraries that the product needs; any other command gets the development tools too.
Options before the command go to `uv run`, as in `python3 run.py --extra serve topicboost serve MODEL`.
Nothing is installed outside this folder: the environment is .venv, and uv, if it is not on PATH, goes in .uv.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".uv"


def find_uv() -> str:
    """The path of the installer uv, which is fetched with pip if it is missing."""
    scripts = TOOLS / ("Scripts" if os.name == "nt" else "bin")
    uv = shutil.which("uv", path=scripts) or shutil.which("uv")
    if uv:
        return uv
    print("Installing uv into .uv, to set up the environment.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", "--clear", TOOLS], check=True)
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(scripts / "uv")


def main(arguments: list[str]) -> None:
    """Replace this process with the command, so that signals and the exit status pass straight through."""
    if not arguments:
        sys.exit(__doc__)
    try:
        uv = find_uv()
    except subprocess.CalledProcessError:
        sys.exit(
            "uv could not be installed, for the reason above. See https://docs.astral.sh/uv/ for other ways."
        )
    groups = ["--no-dev"] if "topicboost" in arguments else []
    # Python compiles the modules that it uses and keeps them. uv would go through all of them at every run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [uv, "run", "--project", str(ROOT), "--locked", "--no-compile-bytecode", *groups, *arguments]
    os.environ["PATH"] += os.pathsep + str(Path(uv).parent)  # The tests of installing call uv too.
    os.environ.pop("VIRTUAL_ENV", None)  # uv would warn that it is not the project's.
    if os.name == "nt":  # Windows cannot replace a process.
        sys.exit(subprocess.call(command))
    os.execv(uv, command)


if __name__ == "__main__":
    main(sys.argv[1:])
