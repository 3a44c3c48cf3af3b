"""Outputs are checked before the work starts, then written whole or not at all."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from topicboost.errors import OutputError

StrPath = str | os.PathLike[str]


def check_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse an output that would destroy one of `inputs`, or that cannot be written."""
    with as_output_error(path):
        target = _real(path)
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OutputError(f"{path} is a folder. Give the name of a file to write.")
        if is_stream(path):
            return
        for source in inputs:
            _check_distinct(path, source)
        if not target.parent.is_dir():
            raise OutputError(f"Cannot write {path}: the folder {target.parent} does not exist.")
        if target.exists() and not os.access(target, os.W_OK):
            raise OutputError(f"Cannot write {path}: the file is read-only.")
        with _temporary_beside(target):
            pass


@contextmanager
def atomic_write(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block ends without an error."""
    with as_output_error(path):
        if is_stream(path):
            with _spooled(Path(path)) as temporary:
                yield temporary
            return
        target = _real(path)
        with _temporary_beside(target) as temporary:
            # Read now, because some writers replace the file with one that only its owner can read.
            mode = stat.S_IMODE((target if target.exists() else temporary).stat().st_mode)
            temporary.chmod(mode | stat.S_IRUSR | stat.S_IWUSR)
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.chmod(mode)
            temporary.replace(target)


@contextmanager
def _spooled(stream: Path) -> Iterator[Path]:
    """Copy the finished file into a device or pipe: a writer given its path might rename over it."""
    import shutil
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        temporary = Path(folder, "output")
        temporary.touch()
        yield temporary
        with temporary.open("rb") as written, stream.open("ab") as destination:
            shutil.copyfileobj(written, destination)


@contextmanager
def as_output_error(path: StrPath) -> Iterator[None]:
    """Turn the ways in which writing `path` fails into a message."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, which is not a fault to report
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _check_distinct(path: StrPath, source: StrPath) -> None:
    target = _real(path)
    if os.fspath(source) == "-":
        source = "/dev/stdin"  # the shell may have opened the same file for us
    if Path(source).is_dir():
        if any(folder.exists() and folder.samefile(source) for folder in target.parents):
            raise OutputError(f"{path} is inside the input folder {source}. Write it somewhere else.")
    elif target.exists() and Path(source).exists() and target.samefile(source):
        raise OutputError(f"{path} is also an input, and would be overwritten. Choose another name.")


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(path))


def is_stream(path: StrPath) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, none of which may be replaced."""
    given = Path(path).absolute()
    if given.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")):
        return True
    return given.exists() and not given.is_file() and not given.is_dir()


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    # The name is cut so that the longest legal target still has a legal temporary name.
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        temporary.touch(exist_ok=False)
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)
