from msd_tools.plans.graph import ancestors, in_order
from msd_tools.plans.model import Task


def test_independent_tasks_keep_the_plans_order():
    tasks = [Task("T1", deps=["T3", "T9"]), Task("T2"), Task("T3")]
    assert [task.id for task in in_order(tasks)] == ["T2", "T3", "T1"]


def test_a_task_on_a_cycle_is_its_own_ancestor():
    tasks = [Task("T1", deps=["T2"]), Task("T2", deps=["T3"]), Task("T3", deps=["T2", "T4"])]
    behind = {"T2", "T3", "T4"}
    found = ancestors([*tasks, Task("T4")])
    assert found == {"T1": behind, "T2": behind, "T3": behind, "T4": set()}
