# `msd-tools status`.
headline: "{state}: {done} of {tasks} done"
columns: [Task, Step, Try, Model, Time, Tokens, Waits for, Title]
not_shown: "Not shown: {tasks}"
show_all: "--all shows them."
more: "{count} more. --all shows them."
why_blocked: "Why {task} is blocked:"
findings: "Open findings:"
warning: "Warning: {text}"
problem: "Problem: {text}"
checking: "Checking: {command}"
question: "Question: {text}"
interrupted: Claude Code ended before the run did.
tokens: "Tokens: {summary}"
share: ", of which the orchestrator's {tokens}"
limit: "; the limit is {tokens}"
partial: "{tokens} (partial: no record of {missing})"
orchestrator: the orchestrator's work
part_of_orchestrator: part of the orchestrator's work
next: "Next: {command}"
next_if_stopped: "Next, if it stops: {command}"
no_plan: "There is no plan here.\nNext: /msd:msd-new-project, or /msd:msd-quick for one task"
more_work: /msd:msd-quick, or plan more work
milestone: "Milestone: {title}"
shipped: "Shipped: {titles}"
phase_columns: [Phase, State, Plans, Name, Why]
plan_columns: [State, Done, Plan]
here: "You are at phase {number}, {name}: {reason}"
phase:
  shipped: shipped
  ticked: the roadmap ticks it
  failed: "{file} has failed checks"
  untried: "the fixes for its failed checks are untried"
  no_summary: "ticked, though {plans} has no summary"
  deferred: the roadmap puts it off
  left: "{left} of {total} plans left"
  halted: "{plans} halted; see its summary"
  unplanned: it has no plans yet
  unverified: built, but not verified as it is now
  gaps_found: its verification found gaps
  human_needed: built, and waits for a human check
