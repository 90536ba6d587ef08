import pytest

from tests.plans.planning.support import fill


@pytest.fixture
def shop(project):
    """A project whose phase 3 has two plans, the second depending on the first."""
    return fill(project)
