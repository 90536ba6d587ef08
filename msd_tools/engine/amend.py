"""Gives the user's words to a task, or makes a task of them."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.errors import MsdError
from msd_tools.machine.enums import Step
from msd_tools.machine.events.session import Amended, TaskAdded
from msd_tools.messages import one_line, say, shell_word
from msd_tools.plans.model import Task


def amend(context: RunContext, name: str, text: str) -> str:
    """Record the words, and return the id of the task that has them. A repeat changes nothing."""
    if not text:
        raise MsdError("no_text", "there are no words to pass on", "Give the user's with --text.")
    run = context.run
    task = None if name.lower() == "new" else context.find_task(name)
    gets_no_executor = task and (task.spec.checks_only or (task.internal and not task.added))
    if task and task.step is not Step.DONE and not gets_no_executor:
        if all(each.answer != text for each in task.build.guidance):
            context.record(Amended(task.id, text))
        return task.id

    body = say("prompt.addition", text=text, task=task.id, title=task.spec.title) if task else text
    for each in run.tasks.values():
        if each.added and each.spec.text == body and each.step is not Step.DONE:
            return each.id
    number = 1 + sum(isinstance(event, TaskAdded) for event in run.events)  # Undone ones too.
    spec = Task(f"added-{number}", one_line(text, 70), criteria={"AC-1": text}, text=body)
    context.record(TaskAdded(spec, say("amend.reopened", task=spec.id, plan=shell_word(run.plan))))
    return spec.id
