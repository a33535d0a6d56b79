"""`umbrage serve`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli.options import ModelOption, PolicyOption, ThresholdOption
from umbrage.printing import say


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs API keys.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    open_page: Annotated[
        bool, typer.Option("--open", help="Open the review page in a browser.")
    ] = False,
    model: ModelOption = "default",
    threshold: ThresholdOption = None,
    policy: PolicyOption = None,
    keys_file: Annotated[
        Path | None, typer.Option(help="API keys, one a line. UMBRAGE_API_KEYS holds them too.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that a proxy serves this under. Needs API keys."),
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(help="A .jsonl file to keep Perspective's suggestscore calls in.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Threads that score; by default, one a core.")
    ] = None,
) -> None:
    """Serve the HTTP API, a stand-in for the Perspective API, and the review page."""
    import threading
    import webbrowser

    from polars import thread_pool_size

    from umbrage import server
    from umbrage.detector import Detector

    access = server.Access(host, allow_host or (), server.read_keys(keys_file))
    detector = Detector(model, threshold, threads=1, policy=policy)
    detector.explain("go home, you clown")  # The first call loads word lists: not on a user's time.
    app = server.create_app(
        detector, access, threads=threads or thread_pool_size(), feedback=feedback
    )
    with server.listen(host, port) as listener:
        address = server.page_address(listener)
        say(f"The review page is at {address} and the API at {address}docs. Ctrl+C stops it.")
        if not detector.model.manifest.perspective_scale:
            say("This model has no Perspective scale, so comments:analyze will refuse requests.")
        if open_page:
            # A browser in the terminal would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run(app, listener)
