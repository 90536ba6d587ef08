"""GSD's settings and layouts either work or are refused before any agent."""

import json
import os

import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.load import load_plan
from msd_tools.plans.planning.lock import planning_locked
from msd_tools.plans.planning.project import Phase
from msd_tools.plans.planning.settings import Settings
from msd_tools.plans.planning.verdicts import digest
from msd_tools.policy.profiles import phase_model
from msd_tools.store import lock
from msd_tools.store.config import load_config
from tests.plans.planning.support import PHASE, ROADMAP, read, task, write_plan, write_summary


def configure(shop, **keys):
    shop.write(".planning/config.json", json.dumps(keys))


def codes(shop, phase="3"):
    return [problem.code for problem in read(shop, phase).problems]


def test_the_build_and_test_commands_are_checks(shop):
    configure(shop, workflow={"test_command": "make test", "build_command": "make"})
    assert read(shop).commands == ["make", "make test"]


@pytest.mark.parametrize(("written", "model"), [("claude-opus-4-1", "opus"), ("other/x1", None)])
def test_a_full_model_id_stands_for_its_family(shop, written, model):
    raw = {"model_overrides": {"gsd-executor": written}}
    choice = phase_model("msd-executor", raw, load_config(shop.top))
    assert choice.model == model
    assert written in choice.reason


def test_a_phase_may_differ_from_commit_docs():
    settings = Settings({"commit_docs": False, "phase_commit_docs": {"03": True}})
    assert [settings.for_phase(number).commit_docs for number in ("3", "3.1")] == [True, False]


def test_an_active_workstream_is_refused(shop):
    write_plan(shop, "01-01", folder=".planning/workstreams/web/phases/01-shop")
    assert read(shop).name == "03-login"
    with pytest.raises(MsdError, match="workstreams"):
        read(shop, ".planning/workstreams/web/phases/01-shop")
    shop.write(".planning/active-workstream", "web\n")
    with pytest.raises(MsdError, match="workstreams"):
        read(shop)


@pytest.mark.parametrize("linked", [".planning", PHASE])
@pytest.mark.parametrize("name", ["3", PHASE, f"{PHASE}/03-01-PLAN.md"])
def test_a_linked_planning_folder_is_refused_as_a_link(shop, linked, name):
    (shop.top / linked).rename(shop.top / "notes")
    (shop.top / linked).symlink_to(shop.top / "notes")
    with pytest.raises(MsdError, match="is a link"):
        load_plan(name, shop.top)


def test_a_plan_that_changes_a_sub_repo_is_an_error(shop):
    configure(shop, planning={"sub_repos": ["api"]})
    (shop.top / "api/.git").mkdir(parents=True)
    assert codes(shop) == []
    write_plan(shop, "03-03", "files_modified: [api/app.py]")
    assert codes(shop) == ["sub_repo"]


def test_a_verification_is_stale_once_a_file_that_it_covers_changes(shop):
    for plan_id in ("03-01", "03-02"):
        write_summary(shop, plan_id)
    shop.write("a.py", "one\n")
    files = ["a.py", f"{PHASE}/03-01-PLAN.md", f"{PHASE}/03-02-PLAN.md"]
    keys = f"covered_files: {json.dumps(files)}\ncovered_digest: {digest(shop.top, files)}"
    shop.write(f"{PHASE}/03-VERIFICATION.md", f"---\nstatus: passed\n{keys}\n---\n")
    assert Phase.at(shop.top / PHASE).verdicts.verification == "passed"
    shop.write("a.py", "two\n")
    assert Phase.at(shop.top / PHASE).verdicts.verification == "stale"


def test_gsds_roadmap_lock_is_waited_for_unless_it_is_abandoned(shop, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.05)
    path = shop.top / ".planning/.lock"
    path.write_text(json.dumps({"pid": os.getppid()}))
    with pytest.raises(MsdError, match="held"), planning_locked(path.parent):
        pass
    os.utime(path, (0, 0))
    with planning_locked(path.parent):
        assert json.loads(path.read_text())["pid"] == os.getpid()
    assert not path.exists()


def test_a_plan_of_failing_tests_may_stay_red_only_if_another_follows(shop):
    write_plan(shop, "03-01", "type: tdd\nfiles_modified: [tests/test_a.py]")
    assert task(shop, "03-01").test_first
    write_plan(shop, "03-02", "depends_on: []")
    assert not task(shop, "03-01").test_first


def test_a_summary_is_paired_by_the_number_in_the_plans_frontmatter(shop):
    write_plan(shop, "03-GAP", "plan: 03")
    write_summary(shop, "03-03")
    assert task(shop, "03-GAP").status == "done"


def test_a_summary_with_no_plan_meets_a_dependency(shop):
    write_plan(shop, "03-06", "depends_on: [03-05]")
    assert codes(shop) == ["unknown_dependency"]
    write_summary(shop, "03-05")
    assert codes(shop) == []


def test_a_phase_warns_of_an_unbuilt_phase_that_it_depends_on(shop):
    needs = "**Depends on**: Phase 2, Phase 3 (sessions)\n**Goal:**"
    shop.write(".planning/ROADMAP.md", ROADMAP.replace("**Goal:**", needs))
    write_plan(shop, "04-01", "requirements: [PAY-01]", folder=".planning/phases/04-pay")
    assert codes(shop, "4") == ["unbuilt_phase"]
    for plan_id in ("03-01", "03-02"):
        write_summary(shop, plan_id)
    assert codes(shop, "4") == []
