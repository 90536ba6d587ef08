"""Declared files that no snapshot would see, which are raised before an agent is paid."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.errors import MsdError
from msd_tools.messages import listing, say
from msd_tools.policy.paths import is_exact, is_litter
from msd_tools.repo.ignores import hidden_paths
from msd_tools.repo.secret_files import is_secret


def unseen(context: RunContext, paths: list[str]) -> dict[str, str]:
    """Those of the paths that are `ignored`, `nested` in another repository, or `secret`."""
    paths = [p for p in paths if is_exact(p) and p not in context.run.plan_files]
    paths = [path for path in paths if not is_litter(path, context.run.config)]
    found: dict[str, str] = dict(hidden_paths(context.repo, paths)) if paths else {}
    if secrets := set(filter(is_secret, paths)):
        tracked = context.repo.records("ls-files", "-z")
        found |= dict.fromkeys(sorted(secrets.difference(tracked)), "secret")
    return found


def require_one_repository(context: RunContext) -> None:
    """Refuse a plan that changes files inside a submodule or a nested repository."""
    plan = context.plan
    owners = {}
    for spec in plan.tasks:
        for path in spec.paths if spec.status != "done" else []:
            owners[f"{plan.project}/{path}".lstrip("/")] = spec
    inside = [p for p in owners if p and ".." not in p.split("/")]
    hidden = hidden_paths(context.repo, inside) if inside else {}
    if nested := [path for path, why in hidden.items() if why == "nested"]:
        spec = owners[nested[0]]
        message = say("reason.nested", task=spec.id, files=listing(nested))
        raise MsdError("submodule", message, say("hint.submodule"), spec.file)
