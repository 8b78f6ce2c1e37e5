"""The built-in ways to score a model on a benchmark."""

from vsmeval.builtin.tasks import similarity
from vsmeval.plugin.contracts import Task
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_tasks() -> list[Task]:
    return [similarity.TASK]
