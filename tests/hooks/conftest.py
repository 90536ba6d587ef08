import pytest

from tests.hooks.session import Session
from tests.plans.agent_spec.features import written


@pytest.fixture
def session(project, tmp_path_factory):
    return Session(project, tmp_path_factory.getbasetemp() / "cache")


@pytest.fixture
def plan(project):
    """One task, with both gates and no checks."""
    feature = written(project, T1={})
    project.commit()
    return f"{feature.folder}/task_plan.md"


@pytest.fixture
def first(session, plan):
    """The executor's action, in a run that has just been opened."""
    [action] = session.start(plan)
    return action
