# `msd-tools preview`.
in_waves: "{tasks} to run in {waves}"
eager: "{tasks} to run, each as soon as it can start, {most} at most at a time"
nothing: 0 tasks to run
done: "; {count} already done"
held_back: "Blocked, or behind a blocked task: {tasks}"
columns: [Wave, Task, After, Model, Gates, Title]
reason_columns: [Task, Why this model, Why these gates, Why then]
executor: "Executor: {name}"
choice: "you will be asked to choose among {names}"
verifier: "Verifier: {model}, after the last wave"
whole_review: "Review: once, on the whole change"
calls: "Agent calls: {least} at least, {most} with every retry"
check: "Check: {command}"
check_for: "Check: {command} (for {paths})"
check_of: "Check of {task}: {command}"
checks: "Checks: {choice}"
no_checks: "Checks: none is known, so QA runs what it can"
instructions: "Project instructions loaded by each agent: {size}"
scoped: "Rules for some paths add up to {size}"
no_git: "A run needs a git repository: run `git init` first."
