"""A bar for a long job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyengines._terminal import plain_console


@contextmanager
def progress_bar(things: str, done: int, total: int) -> Iterator[Callable[[float], None]]:
    """Any thread may advance it. It is shown only in a terminal, below what is printed."""
    console = plain_console(stderr=True)
    if not console.is_terminal:
        yield lambda _: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    *columns, time_left = Progress.get_default_columns()
    shares_screen = plain_console().is_terminal
    with Progress(
        *columns,
        MofNCompleteColumn(),
        time_left,
        console=console,
        transient=True,
        redirect_stdout=shares_screen,
    ) as bar:
        task = bar.add_task(things, total=total, completed=done)
        yield lambda share: bar.advance(task, share)
