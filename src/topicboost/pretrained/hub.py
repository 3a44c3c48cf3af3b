"""Find an encoder's files in the Hugging Face cache, and download them if they are not there."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import constants

from topicboost import progress
from topicboost.errors import SettingError
from topicboost.pretrained.checkpoint import OPTIONAL_FILES, REQUIRED_FILES, WEIGHTS, read_settings


def hub_folder(name: str, revision: str | None) -> Path:
    """The folder of the repository `name`. Once it is in the cache, the network is never asked again."""
    return _cached(name, revision) or _download(name, revision)


def _cached(name: str, revision: str | None) -> Path | None:
    """This follows the cache's documented layout, as importing the client takes a quarter of a second."""
    repository = Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    with contextlib.suppress(OSError):
        folder = repository / "snapshots" / (revision or (repository / "refs" / "main").read_text().strip())
        if all((folder / file).is_file() for file in REQUIRED_FILES):
            return folder
    return None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    try:
        # The weights come last: they mark the folder as whole, and are not fetched if they could not be run.
        for file in REQUIRED_FILES:
            if file != WEIGHTS:
                folder = Path(hf_hub_download(name, file, revision=revision, tqdm_class=_bar())).parent
        for file in OPTIONAL_FILES:
            with contextlib.suppress(errors.RemoteEntryNotFoundError):
                hf_hub_download(name, file, revision=revision, tqdm_class=_bar())
        read_settings(folder, name)
        print(f"Downloading {name}. It is kept in {constants.HF_HUB_CACHE}.", file=sys.stderr)
        with progress.shown(), progress.step("Downloading the encoder", 1) as advance:
            hf_hub_download(name, WEIGHTS, revision=revision, tqdm_class=_bar(advance))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise SettingError(
            f"{name!r} is neither a folder nor a model that Hugging Face lets you download. Check the "
            "spelling, or use 'auto'. For a private model, run: hf auth login"
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        raise SettingError(
            f"{name} lacks one of {', '.join(REQUIRED_FILES)}, so topicboost cannot run it. Choose another."
        ) from error
    except (OSError, RuntimeError, errors.HTTPError) as error:
        origin = error.__cause__ or error  # The client wraps every failure in one general message.
        cause = (str(origin).strip() or type(origin).__name__).splitlines()[0].rstrip(".")
        raise SettingError(
            f"Cannot download {name} ({cause}). Check the name, the connection, the free disk space and that "
            f"HF_HUB_OFFLINE is not set. Or run `hf download {name} --local-dir FOLDER` on another machine, "
            "copy the folder here, and pass --pretrained FOLDER."
        ) from error
    return folder


def _bar(advance: progress.Advance = lambda share: None) -> Any:
    """A class for the client's progress bar that draws nothing, and hands its progress to `advance`."""
    from tqdm import tqdm

    class Forwarding(tqdm):
        def __init__(self, *arguments: Any, **settings: Any) -> None:
            super().__init__(*arguments, **settings | {"file": io.StringIO()})

        def update(self, n: float | None = 1) -> None:
            advance((n or 0) / self.total if self.total else 0)

    return Forwarding
