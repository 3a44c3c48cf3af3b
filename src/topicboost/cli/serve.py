"""`topicboost serve`."""

from topicboost import load
from topicboost.cli.console import say, working
from topicboost.cli.options import ModelPath, Threads
from topicboost.server import MAX_BODY, MAX_TEXTS, create_app, require_extra


def serve(
    model: ModelPath,
    /,
    *,
    pretrained: str | None = None,
    port: int = 8000,
    host: str = "127.0.0.1",
    allow_host: tuple[str, ...] = (),
    max_body: int = MAX_BODY,
    max_texts: int = MAX_TEXTS,
    threads: Threads = None,
) -> None:
    """Answer predictions over HTTP, until Ctrl-C or SIGTERM.

    Parameters
    ----------
    pretrained
        The name or folder of the pretrained encoder, if the model uses one and it is somewhere else now.
    port
        The port to listen on; 0 takes any free one.
    host
        The address to listen on. By default only this computer can connect.
    allow_host
        A further name to accept in Host and Origin on a loopback address, such as a proxy's. Repeatable.
    max_body
        The most bytes in one request.
    max_texts
        The most texts in one request.
    """
    require_extra()
    from topicboost.server import guard, running

    with running.listen(host, port) as listener, working(threads, bars=False):
        address = listener.getsockname()[0]
        if guard.is_loopback(address):
            # --host may be a name for the loopback address, which clients will then send.
            hosts = [*allow_host, *{host} - {address, "localhost"}]
        else:
            hosts = [guard.ANY_HOST]
            say("There is no authentication: anyone who can reach this address can use the model.")
        loaded = load(model, pretrained=pretrained)
        app = create_app(loaded, max_body=max_body, max_texts=max_texts, allowed_hosts=hosts)
        url = running.url_of(listener)
        running.run(app, listener, lambda: say(f"Serving {model} at {url} (Ctrl-C stops it)."))
    say("Stopped.")
