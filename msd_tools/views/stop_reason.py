"""Why a run stopped, held against what the user has mended since."""

from __future__ import annotations

import re

from msd_tools.engine.context import RunContext
from msd_tools.engine.reconcile import branch_trouble
from msd_tools.machine.enums import Step, Verification
from msd_tools.messages import entry, listing, say
from msd_tools.plans.check import errors_in

_CHECKABLE = ("plan", "branch", "operation", "unmerged", "halted", "unfinished", "gaps")


def cause_of(reason: str) -> str:
    """The name of the reason's message, if the files can disprove it. A journal has only words."""
    for name in _CHECKABLE if reason else ():
        pattern = re.sub(r"\\{\w+\\}", ".*", re.escape(entry(f"reason.{name}")))
        if re.fullmatch(pattern, reason, re.S):
            return name
    return ""


def reason_now(context: RunContext, cause: str) -> str:
    """What is still true of the run's reason, which may be nothing."""
    run = context.run
    match cause:
        case "branch" | "operation":
            return branch_trouble(context)
        case "unfinished":
            left = [task.id for task in run.tasks.values() if task.step is not Step.DONE]
            return say("reason.unfinished", tasks=listing(left)) if left else ""
        case "halted":
            halted = [task.id for task in run.planned if task.spec.halted]
            return say("reason.halted", tasks=listing(halted)) if halted else ""
        case "plan":
            holds = bool(errors_in(context.plan))
        case "unmerged":
            holds = bool(context.repo.records("ls-files", "-z", "--unmerged"))
        case _:
            holds = run.sign_off.status is Verification.GAPS_FOUND
    return run.reason if holds else ""
