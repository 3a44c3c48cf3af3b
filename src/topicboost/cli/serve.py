"""`topicboost serve`."""

import ipaddress

from topicboost import load
from topicboost.cli.console import say, working
from topicboost.cli.options import ModelPath, Threads
from topicboost.server import MAX_BODY, MAX_TEXTS, create_app, require_extra


def serve(
    model: ModelPath,
    /,
    *,
    port: int = 8000,
    host: str = "127.0.0.1",
    max_body: int = MAX_BODY,
    max_texts: int = MAX_TEXTS,
    threads: Threads = None,
) -> None:
    """Answer predictions over HTTP, until Ctrl-C or SIGTERM.

    Parameters
    ----------
    port
        The port to listen on; 0 takes any free one.
    host
        The address to listen on. By default only this computer can connect.
    max_body
        The most bytes in one request.
    max_texts
        The most texts in one request.
    """
    require_extra()
    from topicboost.server import running

    with running.listen(host, port) as listener, working(threads, bars=False):
        app = create_app(load(model), max_body=max_body, max_texts=max_texts)
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            say("There is no authentication: anyone who can reach this address can use the model.")
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        running.run(app, listener, lambda: say(f"Serving {model} at {url} (Ctrl-C stops it)."))
    say("Stopped.")
