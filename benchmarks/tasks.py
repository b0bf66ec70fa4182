"""The command line of a benchmark that has several tasks."""

import argparse
from collections.abc import Callable

Task = Callable[[argparse.Namespace], None]


class TaskParser(argparse.ArgumentParser):
    """The first argument names a function, whose docstring is its help."""

    def __init__(self, description: str | None, *tasks: Task) -> None:
        self._tasks = {task.__name__: task for task in tasks}
        super().__init__(
            description=description,
            epilog="\n".join(f"{name}: {task.__doc__}" for name, task in self._tasks.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_argument("task", choices=self._tasks)

    def run(self) -> None:
        arguments = self.parse_args()
        self._tasks[arguments.task](arguments)
