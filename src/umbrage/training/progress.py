"""Progress on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn


@contextmanager
def progress_bar(title: str, total: int, done: int, quiet: bool) -> Iterator[Callable[..., None]]:
    """Yields a function to call after each step, or with a number of steps."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), disable=quiet) as bar:
        task = bar.add_task(escape(title), total=total, completed=done)
        yield lambda steps=1: bar.advance(task, steps)
