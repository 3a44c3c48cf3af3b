"""`topicboost label`."""

import sys
import threading
import webbrowser
from dataclasses import asdict
from pathlib import Path

from topicboost.cli.console import say, working
from topicboost.cli.options import Data, ReadingOptions, Threads
from topicboost.server import require_extra
from topicboost.tables import read_categories

# By default, a request waits 5 ms for the retraining thread each time that it needs the interpreter back.
_SWITCH_SECONDS = 0.0002


def label(
    *data: Data,
    project: Path | None = None,
    categories: Path | None = None,
    pretrained: str | None = None,
    port: int = 0,
    no_browser: bool = False,
    threads: Threads = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Label documents in the browser, with a model that learns from each answer. Run it again to resume.

    Parameters
    ----------
    data
        Tables or folders of documents. They are never changed, and any labels in them are taken up.
    project
        The file that keeps your work; by default NAME.labels.sqlite, beside the first DATA.
    categories
        A table of category names to start from, with an optional column of keywords or descriptions.
    pretrained
        A sentence encoder, which helps most with short texts: "auto", a Hugging Face name or a folder.
    port
        The port to listen on; by default, any free one. Only this computer can connect.
    no_browser
        Only print the address, and do not open it.
    """
    require_extra()
    from topicboost.labelling import LabellingProject
    from topicboost.labelling.web.access import Access
    from topicboost.labelling.web.app import build_app
    from topicboost.server import running

    listed = None if categories is None else read_categories(categories)
    with running.listen("127.0.0.1", port) as listener:
        with working(threads):
            opened = LabellingProject(
                data, project, categories=listed, pretrained=pretrained, **asdict(reading)
            )
        with opened, working(threads, bars=False):
            access, address = Access(), running.url_of(listener)

            def announce() -> None:
                say(*opened.files.notes, f"Your work is saved as you go, in {opened.path}.")
                say(f"Label at {address}/{access.secret}/ (Ctrl-C stops it).")
                if not no_browser:  # Some browsers return only when they are closed.
                    entrance = f"{address}/{access.ticket}/"
                    threading.Thread(target=webbrowser.open, args=[entrance], daemon=True).start()

            sys.setswitchinterval(_SWITCH_SECONDS)
            opened._workspace.start()
            running.run(build_app(opened, access), listener, announce)
    say("Stopped. Run the same command to go on.")
