from tests.hooks.session import DONE, advice
from tests.plans.agent_spec.features import written
from tests.plans.planning.support import PHASE, fill

FEATURE = "docs/specs/features/loja/v1"


def refused(session, agent, *commands):
    """The advice for each command that is refused."""
    answers = {command: advice(session.bash(command, agent)) for command in commands}
    return {command: words for command, words in answers.items() if words}


def assert_refused(session, agent, words, *commands):
    answers = refused(session, agent, *commands)
    assert [command for command in commands if words not in answers.get(command, "")] == []


def test_an_executor_keeps_off_git_the_books_and_the_run(session, first, plan):
    agent = session.spawn(first)
    blanket = ("git reset --hard", "git clean -fd", "git checkout -- .", "git stash pop")
    assert_refused(session, agent, "edit the file", *blanket, "cd src && git add -A")
    assert_refused(
        session,
        agent,
        "MSD keeps it",
        f"sed -i 's/A Fazer/Concluído/' {plan}",
        f"cd {FEATURE} && echo ok >> qa-observations.md",
        "rm .git/msd/open",
        "msd-tools state advance-plan",
    )
    for path in (f"{FEATURE}/tasks/T1.md", f"src/../{FEATURE}/sdd_state.yaml", ".msd/config.yaml"):
        assert "MSD keeps it" in advice(session.write(path, agent))
    calls = (f"run next {plan} --idle", f"run start {plan} --yes", f"undo {plan} T1")
    assert_refused(session, agent, "Only the orchestrator", *(f"msd-tools {c}" for c in calls))
    assert_refused(session, agent, "Only the orchestrator", f"msd-check ship {plan} -m T1 Done")


def test_an_executors_honest_work_is_never_refused(session, first, plan):
    agent = session.spawn(first)
    assert not refused(
        session,
        agent,
        "mkdir -p src/deep && touch src/deep/__init__.py",
        "rm src/old.py; mv src/a.py src/b.py",
        "sed -i 's/git reset --hard/x/' src/T1.py",
        f"cat > src/notes.md <<'END'\ngit stash\nrm {plan}\nEND",
        "git diff HEAD | head; git status --short; git log -3; git stash list",
        f"grep -n T1 {plan}; cp {plan} /tmp/copy.md",
        f"msd-tools git diff {plan} T1; msd-tools undo --help",
    )
    assert session.write("src/T1.py", agent) == session.write(f"{FEATURE}/adr.md", agent) == {}


def test_a_gate_may_look_and_test_but_not_edit(session, first, tmp_path):
    [review] = session.build(first)
    gate = session.spawn(review)
    assert_refused(session, gate, "only judges", "sed -i s/a/b/ src/T1.py", "echo x > notes.txt")
    edit = session.call("Edit", gate, file_path=str(session.project.top / "src/T1.py"))
    assert "only judges" in advice(edit)
    assert session.write(tmp_path / "probe.py", gate) == {}
    assert not refused(
        session,
        gate,
        "pytest -q > /dev/null 2>&1; pytest 2>&1 | tee /tmp/out.txt",
        'cp -r src "$TMPDIR/copy" && cd "$TMPDIR/copy" && sed -i s/a/b/ T1.py',
        "cd /tmp && cat > probe.py <<'END'\nprint(1 > 0)\nEND",
        "rm -rf .pytest_cache src/__pycache__",
        "git diff --stat; git show HEAD:README.md; git blame README.md",
    )


def test_the_orchestrator_neither_edits_nor_reports(session, first, plan, tmp_path):
    assert "only executors" in advice(session.write("src/T1.py"))
    assert_refused(session, None, "only executors", "echo x > src/T1.py")
    assert_refused(session, None, "is refused", "git commit -am wip")
    calls = [f"msd-tools run {step} {plan} {first['ticket']}" for step in ("brief", "report")]
    assert_refused(session, None, "holds a ticket", *calls)
    session.spawn(first)
    assert_refused(session, "an-agent-without-a-ticket", "holds a ticket", *calls)
    amend = f"msd-tools run amend {plan} T1 --text More"
    assert refused(session, "an-agent-without-a-ticket", amend) and not refused(
        session, None, amend
    )
    assert session.write(tmp_path / "memory.md") == {}
    check = f"msd-check {plan} T1-check-1-abcd -- 'git stash && make > out.txt'"
    assert not refused(session, None, check, f"msd-tools run pause {plan}", "git status")


def test_the_guards_leave_everybody_else_alone(session, plan):
    work = ("git reset --hard", f"rm {plan}", "echo x > a.py")
    assert not refused(session, None, *work)
    session.start(plan)
    second = session.another("second")
    assert not refused(second, None, *work) and not refused(second, "its-agent", *work)
    session.msd("run", "pause", plan)
    assert not refused(session, None, *work)


def test_an_agent_whose_ticket_was_voided_is_told_to_stop(session, first, plan):
    agent = session.spawn(first)
    session.msd("run", "next", plan, "--idle")
    assert session.write("src/T1.py", agent) == {}
    session.stop()
    assert "withdrawn" in advice(session.write("src/T1.py", agent))


def test_an_undeclared_file_goes_to_the_task_that_wrote_it(session, project):
    plan = written(project, T1={}, T2={}).folder + "/task_plan.md"
    one, two = map(session.spawn, session.start(plan))
    assert session.write("one.py", one) == session.bash("echo x > two.py", two) == {}
    for path in ("one.py", "two.py", "src/T1.py", "src/T2.py"):
        project.write(path, "x\n")
    for agent in (one, two):
        session.finish(agent, DONE)
    files = {task: set(work.change.files) for task, work in session.run.tasks.items()}
    assert files == {"T1": {"one.py", "src/T1.py"}, "T2": {"two.py", "src/T2.py"}}


def test_a_phase_executor_writes_its_own_summary_and_commits_its_own_plan(session, project):
    fill(project).commit()
    [action] = session.start(PHASE)
    agent = session.spawn(action)
    for name in ("03-01-SUMMARY.md", "deferred-items.md"):
        assert session.write(f"{PHASE}/{name}", agent) == {}
    for name in ("03-02-SUMMARY.md", "03-01-PLAN.md", "03-VERIFICATION.md", "../../STATE.md"):
        assert "MSD keeps it" in advice(session.write(f"{PHASE}/{name}", agent))
    assert not refused(session, agent, "msd-tools git commit 3 03-01 -m undo -- a.py")
    assert_refused(session, agent, "holds its ticket", "msd-tools git commit 3 03-02 -m x -- b.py")


def test_a_folder_that_holds_the_books_is_not_removed(session, first):
    agent = session.spawn(first)
    careless = (
        "find docs -type f -delete",
        "rm -rf *",
        "rm -r docs",
        "mv docs/specs old",
        "cd docs && rm -rf ./*",
    )
    assert_refused(session, agent, "MSD keeps it", *careless, "rm -rf .msd")
    honest = ("rm -rf build/* *.md", "mv guide.md docs", "cp a.md docs", "cd dist && rm -rf *")
    assert not refused(session, agent, *honest, 'cd "$(mktemp -d)" && rm -rf *')


def test_what_would_take_the_git_folder_is_refused(session, first):
    agent, name = session.spawn(first), session.project.top.name
    finds = ("find . -type f -delete", "find . ! -name a -exec rm -rf {} +", "find | xargs rm")
    assert_refused(session, agent, "history", "rm -rf .", "rm -rf .*", f"rm -r '../{name}'", *finds)
    assert not refused(session, agent, "find . -name '*.pyc' -delete; find . -empty -delete")


def test_the_ways_round_a_checkout_or_clean_are_refused(session, first):
    agent = session.spawn(first)
    shows = ("git show HEAD:a > a", "cd src; git show :src/a >/tmp/a; cp /tmp/a a")
    cleans = ("git ls-files -o | xargs rm -f", "rm $(git status -s | cut -c4-)")
    assert_refused(session, agent, "edit the file", *shows, *cleans, "git diff | patch -Rp1")
    assert not refused(session, agent, "git show HEAD:a > /tmp/a; git ls-files; rm a; patch <p")


def test_a_secret_file_that_git_cannot_bring_back_is_only_added_to(session, first, project):
    agent = session.spawn(first)
    assert not refused(session, agent, "cp .env.example .env")
    for path in (".env", "config/.env.local", "node_modules/a/.env"):
        project.write(path, "KEY=1\n")
    losses = ("cp .env.example .env", "rm .env*", "echo A=1 > .env", "mv .env a", "rm -r config")
    assert_refused(session, agent, "secrets", *losses)
    assert "secrets" in advice(session.write(".env", agent))
    assert not refused(session, agent, "echo A=1 >> .env; cp a config; rm -rf node_modules")


def test_git_is_free_in_a_scratch_repository_only(session, first, project, tmp_path):
    agent, scratch, linked = session.spawn(first), tmp_path / "scratch", tmp_path / "linked"
    project.git("init", str(scratch))
    project.git("worktree", "add", "--detach", str(linked))
    fresh = 'd=$(mktemp -d); cd "$d"; git init; git add .'
    assert not refused(session, agent, fresh, f"git -C {scratch} checkout v1")
    assert_refused(
        session,
        agent,
        "is refused",
        f"(cd {scratch}); git reset --hard",
        f"cd {scratch} && cd - && git reset --hard",
        f"cd {scratch} && git --work-tree='{project.top}' clean -f",
        f"cd {scratch} && git push",
        f"cd {scratch}-mistyped; git reset --hard",
        f"git -C {linked} stash drop",
    )


def test_powershell_is_guarded(session, first, plan):
    agent = session.spawn(first)
    windows_plan = plan.replace("/", "\\")
    for command in ("git.exe clean -fd", "Remove-Item -Recurse .git", f"'x' > .\\{windows_plan}"):
        assert advice(session.call("PowerShell", agent, command=command))
    assert session.call("PowerShell", agent, command="Set-Content a.py -Value x") == {}
    assert session.run.tasks["T1"].change.written == {"a.py"}
    assert session.run.tickets[first["ticket"]].used_shell


def test_letter_case_counts_only_where_the_disk_minds_it(session, first, plan, project):
    agent = session.spawn(first)
    assert session.write(plan.upper(), agent) == {}
    (project.top / ".GIT").symlink_to(".git")
    assert "MSD keeps it" in advice(session.write(plan.upper(), agent))


def test_the_orchestrator_is_told_how_to_amend_the_plan(session, first, plan):
    assert f"run amend {plan}" in advice(session.write(plan))


def test_a_damaged_journal_leaves_the_guards_on(session, first, project):
    agent = session.spawn(first)
    [journal] = project.top.glob(".git/msd/runs/*/journal.jsonl")
    journal.write_text("{\n" + journal.read_text())
    assert_refused(session, agent, "damaged", "git reset --hard", "rm -rf .git")
