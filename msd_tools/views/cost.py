"""Tokens and time, by call, by task and in all. None stands for "no record"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.review import Judged, Landed
from msd_tools.machine.events.run import Concluded, Opened
from msd_tools.machine.events.session import TokensSpent
from msd_tools.machine.events.tickets import Claimed
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import say, word
from msd_tools.store.roles import CHECK
from msd_tools.text import count, number


@dataclass(frozen=True)
class Call:
    """One agent or one check that really ran."""

    task: str
    role: str
    attempt: int
    model: str | None
    result: str
    start: float
    """Seconds into the run, pauses left out."""
    seconds: float | None
    tokens: int | None


@dataclass(frozen=True)
class Sum:
    seconds: float | None
    """While at least one of the calls was at work."""
    tokens: int | None
    partial: bool


@dataclass
class _Sitting:
    """From one start or resumption of the run to its last piece of work."""

    session: str
    opened: float
    last: float
    earlier: float
    counted: bool = False
    """The orchestrator's tokens have been recorded since that last piece of work."""

    def clock(self, at: float) -> float:
        return self.earlier + max(0, at - self.opened)


class Cost:
    def __init__(self, run: Run, now: float | None = None) -> None:
        """`now` is given only for a run that is going on."""
        self._run, self._now = run, now
        self._sittings: list[_Sitting] = []
        self._starts: dict[str, float] = {}
        self._results: dict[str, str] = {}
        for event in run.events:
            self._follow(event)
        self._tokens: Counter[str | None] = Counter()
        self.kinds: Counter[str] = Counter()
        for record in run.usage.values():
            self._tokens[record.ticket] += sum(record.tokens.values())
            self.kinds.update(record.tokens)
        self.calls = [self._call(run.tickets[ticket]) for ticket in self._starts]
        self.by_task: dict[str, list[Call]] = defaultdict(list)
        for call in self.calls:
            self.by_task[call.task].append(call)

    def _follow(self, event: Event) -> None:
        match event:
            case Opened():
                last = self._sittings[-1] if self._sittings else None
                earlier = last.clock(last.last) if last else 0
                self._sittings.append(_Sitting(event.session or "", event.at, event.at, earlier))
            case TokensSpent(ticket=None):
                for each in self._sittings:
                    own = event.source.startswith(f"{each.session}@")
                    each.counted |= own and event.since <= each.opened
            case Claimed() | Built() | Judged() | CheckRan() | Landed() | Concluded():
                sitting = self._sittings[-1]
                sitting.last, sitting.counted = event.at, False
                if not isinstance(event, Landed | Concluded):
                    self._starts.setdefault(event.ticket, sitting.clock(event.at))
                    self._results[event.ticket] = _result(event)

    def _call(self, ticket: Ticket) -> Call:
        # An interruption is recorded when it is noticed, which may be days later.
        end = {None: self._now, TicketEnd.INTERRUPTED: None}.get(ticket.outcome, ticket.closed_at)
        seconds = max(0, round(end - ticket.claimed_at, 3)) if end and ticket.claimed_at else None
        unfinished = ticket.outcome or ("under way" if self._now else "interrupted")
        return Call(
            task=ticket.task,
            role=ticket.role,
            attempt=ticket.attempt,
            model=self._model(ticket),
            result=self._results[ticket.id] or unfinished,
            start=round(self._starts[ticket.id], 3),
            seconds=seconds,
            tokens=self._tokens.get(ticket.id),
        )

    def _model(self, ticket: Ticket) -> str | None:
        """The model that was asked for, unless the client ran another."""
        record = self._run.usage.get(ticket.id)
        ran = record.model if record else ""
        return ticket.model if not ran or (ticket.model and ticket.model in ran) else ran

    @property
    def orchestrator(self) -> Sum:
        """Its time is what no agent or check accounts for."""
        seconds = max(0, self.seconds - (add_up(self.calls).seconds or 0))
        partial = not all(sitting.counted for sitting in self._sittings)
        return Sum(round(seconds, 3), self._tokens.get(None), partial)

    @property
    def seconds(self) -> float:
        last = self._sittings[-1] if self._sittings else None
        return round(last.clock(self._now or last.last), 3) if last else 0

    @property
    def total(self) -> Sum:
        return Sum(self.seconds, self._run.tokens if self._run.usage else None, bool(self.missing))

    @property
    def missing(self) -> str:
        """What the total lacks."""
        calls = sum(call.tokens is None and call.role != CHECK for call in self.calls)
        lacks = [count(calls, "agent call")] if calls else []
        if self.orchestrator.partial:
            lacks.append(say(f"status.{'part_of_' * (None in self._tokens)}orchestrator"))
        return f" {word('and')} ".join(lacks)

    @property
    def summary(self) -> str:
        if self.total.tokens is None:
            return word("unknown")
        tokens, missing = number(self.total.tokens), self.missing
        return say("status.partial", tokens=tokens, missing=missing) if missing else tokens


def add_up(calls: Sequence[Call]) -> Sum:
    known = [call.tokens for call in calls if call.tokens is not None]
    spans = [(c.start, c.start + c.seconds) for c in calls if c.seconds is not None]
    partial = any(call.tokens is None and call.role != CHECK for call in calls)
    return Sum(covered(spans) if spans else None, sum(known) if known else None, partial)


def covered(spans: Iterable[tuple[float, float]]) -> float:
    """How long at least one of the spans lasts."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return round(total, 3)


def _result(event: Event) -> str:
    match event:
        case Built():
            return str(event.report.status).replace("_", " ")
        case Judged():
            return "rejected" if event.verdict.blocking else "passed"
        case CheckRan(result=result):
            return "flaky" if result.flaky else "passed" if result.green else "failed"
    return ""
