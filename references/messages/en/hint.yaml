# What to do about an error.
old_branch: "Merge this branch into it, or rename it if its work is already merged."
no_run: "Type /msd:msd-run with the plan to start one."
no_git: "MSD needs git to review and protect your work. Run `git init` there, then try again."
no_plan: "Name one; `msd-tools status` lists them. With no plan, try /msd:msd-quick or /msd:agent-spec-sdd-generate-task-plan."
next: "`msd-tools run next PLAN` says what is due."
wait: "Wait for its result, then ask `msd-tools run next PLAN`."
turned_away: "Do nothing for this ticket: it is somebody else's, or no longer needed."
not_a_check: "Run the `command` of the shell action exactly as given."
busy: "Let them report first. If nothing is running, `msd-tools run next PLAN --idle` says so."
submodule: "MSD cannot snapshot or stage there. Run that task from a plan inside the submodule."
commit: "Only the executor of a phase's plan commits, while it holds its ticket."
commit_conflict: "Leave those files uncommitted and go on; the user will be told."
bad_journal: "Move the file away; the run then resumes from the plan's own files."
fix: "Send its open findings to an executor"
resend: "Send the report again as one JSON object: {shape}"
report_shape:
  executor: '{{"status": "done|needs_input|failed", "summary": "...", "files": []}}'
  gate: '{{"findings": [{{"severity", "category", "file", "line", "problem", "fix"}}]}}'
  qa: '{{"findings": [{{"severity", "category", "file", "line", "problem", "fix"}}], "criteria": [{{"id", "met": true|false, "evidence"}}]}}'
