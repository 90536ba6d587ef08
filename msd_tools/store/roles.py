"""The roles that a ticket can have, and the one table of gates.

To add a gate, give it a row in `GATES` and a definition in `agents/`. It then judges each task that
declares it, and each risky one. `references/rules/gates.yaml` says which other tasks get it.
"""

from __future__ import annotations

from typing import NamedTuple

EXECUTOR = "executor"
CHECK = "check"
QA = "qa"
"""The gate that judges behaviour. It also settles red checks and MSD's own suspicions."""
VERIFIER = "verifier"
MSD_ITSELF = "checks"
"""Stands as the gate of a finding that MSD proved without a model."""


class VerdictWords(NamedTuple):
    clean: str
    with_debt: str
    rejected: str
    rejected_critical: str


class Gate(NamedTuple):
    agent: str
    label: str
    """Its name in the status, the preview and the report."""
    log_name: str
    words: VerdictWords
    models: str
    """Its row in `references/rules/models.yaml`."""
    signals: tuple[str, ...] = ()
    """The kinds of rule candidate that it may raise, which are filed under `signal_source`."""
    signal_source: str = ""


# In the order in which a task meets them.
GATES = {
    QA: Gate(
        agent="msd:agent-spec-qa-validator",
        label="QA",
        log_name="Gate 1",
        words=VerdictWords("APROVADO", "APROVADO_COM_OBSERVACOES", "REJEITADO", "REJEITADO"),
        models="qa",
        signals=("repeated_fixture", "repeated_assertion_shape"),
        signal_source="agent-spec-qa-validator",
    ),
    "tech_review": Gate(
        agent="msd:agent-spec-staff-architecture-review",
        label="review",
        log_name="Gate 2",
        words=VerdictWords("approved", "approved_with_observations", "partial", "rejected"),
        models="tech_review",
        signals=("convention_drift", "scope_deviation", "speculative_complexity"),
        signal_source="staff-review",
    ),
}
JUDGES = GATES | {
    VERIFIER: Gate(
        agent="msd:msd-verifier",
        label="verify",
        log_name=VERIFIER,
        words=VerdictWords("passed", "passed", "gaps_found", "gaps_found"),
        models=VERIFIER,
    )
}
"""Every role that sends findings: the gates, and the verifier of a whole phase."""
AGENT_ROLES = (EXECUTOR, *JUDGES)
GATE_AGENTS = {name: gate.agent for name, gate in GATES.items()}


def label_of(role: str) -> str:
    """The role as users read it."""
    if role in JUDGES:
        return JUDGES[role].label
    return "build" if role == EXECUTOR else role
