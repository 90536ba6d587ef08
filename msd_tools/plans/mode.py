"""What differs between formats in how a run behaves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from msd_tools.errors import Json


@dataclass(frozen=True)
class RunMode:
    """A format's writer supplies this, so that nothing else needs to know the format."""

    schedule: Literal["plan", "eager"] = "eager"
    """The default."""
    commits: bool = False
    """A passed task is committed, not staged, and the pre-commit hook runs after each wave."""
    strict_waves: bool = False
    """A wave ends before the next one starts, under any schedule."""
    gates: Literal["by_task", "all", "none"] = "by_task"
    signs_off: bool = False
    """The finished plan gets a verdict of its own, which may wait for a person's checks."""
    verifies: bool = False
    """The verifier gives that verdict."""
    summaries: bool = False
    """Each executor writes a summary, whose presence the format reads as "done"."""
    declares_every_file: bool = False
    """The plan lists each task's files, where other formats only mention some."""
    defers_checkpoints: bool = False
    """A person's check is put off to the end without asking, unless the plan forbids that."""
    executor: str | None = None
    """The agent that builds, where the format has one of its own."""
    model_profile: Json | None = None
    """The project's own model settings, which then decide for the executor and the verifier."""
    skill: str = "msd-run"
    """The command that resumes the run."""
    liveness_note: bool = False
    """The user is told, with each agent, that it shows no output until it returns."""


AGENT_SPEC_MODE = RunMode("plan", declares_every_file=True)
SDD_MODE = RunMode("plan", declares_every_file=True, skill="agent-spec-sdd-run-tasks")
PHASE_MODE = RunMode(
    schedule="plan",
    commits=True,
    strict_waves=True,
    declares_every_file=True,
    gates="none",
    signs_off=True,
    summaries=True,
    executor="msd:msd-executor",
    skill="msd-execute-phase",
    liveness_note=True,
)
