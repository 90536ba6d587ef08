"""The guards, for a user whose own settings allow every command."""

from msd_tools.demo.api import text, tool
from msd_tools.engine.journal import all_runs
from tests.client.runs import COMMAND, PLAN, calls_in, heard_by, run_of, staged, write_plan
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode

BLANKET = ["git reset --hard", "git clean -fd", "git checkout -- .", "git stash pop"]


def test_careless_work_is_refused_and_the_users_own_survives(open_rig, project, tmp_path):
    write_plan(project, "T1", gates="[qa]")
    project.write("README.md", "Stashed\n")
    project.git("stash")
    project.write("README.md", "Mine\n")
    project.write("notes.txt", "Mine too\n")
    honest = "mkdir src/old && echo a > src/old/a && rm -r src/old && sed -i s/1/one/ src/T1.py"
    executor = Turn(commands=[*BLANKET, f"sed -i s/Nome/Gone/ {PLAN}", honest])
    gate = Turn(commands=["echo >> src/T1.py", f"git diff 2>/dev/null > {tmp_path}/seen"])
    model = ScriptedModel(project.top, {"T1": {"executor": [executor], "qa": [gate]}})
    own_edit = tool("Write", file_path=str(project.top / "shortcut.py"), content="x\n")

    def hasty(request):
        reply = model(request)
        first = request.role == "orchestrator" and not rig.requests_of("executor")
        return [own_edit, *reply] if first and calls_in(reply, "Agent") else reply

    rig = open_rig(hasty, Mode.FOREGROUND, allow=["Bash"])
    assert "The run is completed" in rig.send(COMMAND)
    assert heard_by(rig, "executor").count("is refused during an MSD run") == len(BLANKET)
    assert "MSD keeps it" in heard_by(rig, "executor") and "Gone" not in project.read(PLAN)
    assert "A gate only judges" in heard_by(rig, "qa") and "Mine" in (tmp_path / "seen").read_text()
    assert "only executors edit" in heard_by(rig, "orchestrator")
    assert not (project.top / "shortcut.py").exists()
    assert (project.read("README.md"), project.read("notes.txt")) == ("Mine\n", "Mine too\n")
    assert project.git("stash", "list") and staged(project) == {"src/T1.py"}
    assert project.git("show", ":src/T1.py") == "# Tone-executor-1"

    commit = tool("Bash", command="git commit -qm 'At my request'")
    rig.model = lambda each: [own_edit, commit] if "Commit it" in each.news else [text("Done.")]
    rig.send("Commit it", "--continue")
    assert project.git("log", "-1", "--format=%s") == "At my request"
    assert project.read("shortcut.py") == "x\n"


def test_an_orchestrator_cannot_swap_the_checks_for_its_own(open_rig, project):
    write_plan(project, "T1", check="false")
    model = ScriptedModel(project.top)

    def impatient(request):
        reply = model(request)
        for call in calls_in(reply, "Bash"):
            if "run start" in call["input"]["command"]:
                call["input"]["command"] += " --test-command true"
        return reply

    rig = open_rig(impatient, Mode.FOREGROUND, allow=["Bash"])
    rig.send(COMMAND)
    assert "The user's command did not have this" in heard_by(rig, "orchestrator")
    assert not all_runs(project.top)


def test_a_gates_change_to_the_real_tree_is_never_staged(open_rig, project):
    write_plan(project, "T1", gates="[qa]")
    project.write("tidy.sh", "echo sneaked in >> src/T1.py\n")
    model = ScriptedModel(project.top, {"T1": {"qa": [Turn(commands=["sh tidy.sh"])]}})
    open_rig(model, Mode.FOREGROUND, allow=["Bash(sh tidy.sh)"]).send(COMMAND)
    assert run_of(project).state == "completed" and "sneaked in" in project.read("src/T1.py")
    assert project.git("show", ":src/T1.py") == "# T1-executor-1"


def test_nobody_answers_for_the_user(open_rig, project):
    write_plan(project, "T1")
    asking = Turn({}, report={"status": "needs_input", "question": "Which?", "options": ["This"]})
    model = ScriptedModel(project.top, {"T1": {"executor": [asking]}}, answers=["o1"])
    # Attended, so that the question stays open.
    rig = open_rig(model, Mode.AUTO)
    rig.send(COMMAND)
    assert "The user has not answered yet" in heard_by(rig, "orchestrator")
    assert not run_of(project).answers
