"""A ticket: the id under which one agent or one check runs, once."""

from __future__ import annotations

from dataclasses import dataclass, field

from msd_tools.machine.enums import TicketEnd


@dataclass
class Ticket:
    id: str
    task: str
    role: str
    attempt: int = 1
    agent: str | None = None
    model: str | None = None
    effort: str | None = None
    command: str = ""
    resume: str | None = None
    """The earlier agent that is to be continued for it."""
    client: int | None = None
    slot: int | None = None
    """Which pair of copies of the project a gate works in."""
    secrets: dict[str, str] = field(default_factory=dict)
    """The version of each secret file when it started."""
    before: str = ""
    """A snapshot of the working tree when it started."""
    after: str = ""
    """And one of when an executor ended."""
    link_count: int = 0
    """How many links had been built when it was claimed."""
    claimed_at: float | None = None
    closed_at: float | None = None
    outcome: TicketEnd | None = None
    """None while it is open."""

    tool_use: str | None = None
    """The client's id of the call that started the agent. Known only where hooks are on."""
    agent_id: str | None = None
    background: bool = False
    delivered: bool = False
    """The client has told the orchestrator that this background agent ended."""
    used_shell: bool = False
    concurrent: set[str] = field(default_factory=set)
    """Executors' tickets that were open at the same time."""

    @property
    def claimed(self) -> bool:
        return self.claimed_at is not None

    @property
    def was_resumed(self) -> bool:
        """Whether the earlier agent took it. A driver may start a fresh one instead."""
        return self.resume is not None and self.agent_id == self.resume
