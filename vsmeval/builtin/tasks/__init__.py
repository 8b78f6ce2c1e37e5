"""The built-in ways to score a model on a benchmark."""

from vsmeval.builtin.tasks import analogy, categorisation, choice, composition, similarity
from vsmeval.plugin.contracts import Operator, Task
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_tasks() -> list[Task]:
    return [module.TASK for module in (similarity, analogy, choice, composition, categorisation)]


@hookimpl
def vsmeval_operators() -> list[Operator]:
    return [composition.ADD, composition.MULT]
