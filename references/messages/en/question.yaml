# A recommended option never discards work and never waives a gate.
executor:
  text: "Which agent should build the tasks? This project has: {names}."
  options: {default: "Default (a general agent)"}
  recommended: default
  free_text: true
checks:
  text: "Which commands check this project? They run after every task."
  options: {none: "None: QA runs what it can"}
  recommended: c1
  free_text: true
setup:
  text: "These plans need something that only you can set up. {steps}"
  options: {go: "Go on: it is done, or can wait", stop: "Stop, so that I can set it up"}
  recommended: go
  stopped: "Paused for your setup: {steps}"
ticked:
  text: "The roadmap ticks {task}, but it has no summary. Was it built?"
  options: {verify: "Verify what is there", build: "Build it"}
  recommended: verify
executor_question:
  text: "{task}'s executor asks: {question}"
  options: {decide: "Let it take the safest reading and say which", stop: "Stop the run"}
  recommended: decide
  free_text: true
  stopped: "{task} waits for your answer: {question}"
human_verify:
  text: "{task} asks you to check this: {question}"
  options:
    approve: "I checked it, and it is right"
    defer: "Go on; I will check it at the end"
    stop: "Stop the run"
  recommended: defer
  free_text: true
  stopped: "{task} waits for your check: {question}"
human_action:
  text: "{task} needs you to do this: {question}"
  options: {done: "I have done it", stop: "Stop the run"}
  recommended: stop
  free_text: true
  stopped: "{task} waits for you to do this: {question}"
blocked:
  text: "{task} is blocked after {attempts} rejections. Still open: {findings} {account}"
  options:
    more: "Grant more attempts (add your guidance)"
    accept: "Accept it as it is (logged as an override)"
    aside: "Set it aside and go on with the rest"
    stop: "Stop the run"
  recommended: aside
  free_text: true
  stopped: "{task} is blocked. Still open: {findings}"
interrupted:
  text: "{task} was interrupted. Changed since it began: {files}. How should it go on?"
  options:
    gates: "Go to the gates with what is there"
    restart: "Start again (a snapshot keeps what is removed)"
    manual: "Stop; I will resolve it by hand"
  recommended: gates
  stopped: "{task} is left for you to resolve. Set its status, or resume to be asked again."
whose_files:
  text: "These also changed, and {task} does not declare them: {files}. Which are the task's? You can type their names, with commas."
  options: {declared: "None: they are mine", all: "All are the task's"}
  recommended: declared
  free_text: true
delete_files:
  text: "Starting {task} again: delete the files that it created? {files}"
  options: {keep: "Keep them", delete: "Delete them (a snapshot keeps them)"}
  recommended: keep
interrupted_fix:
  text: "A fix of {task} was interrupted, and other tasks are built on it. Changed since it began: {files}. How should it go on?"
  options:
    gates: "Go to the gates with what is there"
    manual: "Stop; I will resolve it by hand"
  recommended: gates
  stopped: "{task} is left for you to resolve. Set its status, or resume to be asked again."
unseen_files:
  text: "The plan names {files}, which git ignores or which may hold secrets. A change there is neither reviewed nor staged."
  options: &unseen
    go: "Go on all the same"
    stop: "Stop, so that I can change .gitignore or the plan"
  recommended: go
  stopped: &unseen_stopped "The plan changes {files}, which git does not see. Change .gitignore or the plan, then resume."
unseen_code:
  text: "The plan changes {files}, which git ignores. That work would be neither reviewed nor staged."
  options: *unseen
  recommended: stop
  stopped: *unseen_stopped
unclaimed_files:
  text: "These changed while an executor was at work, and it did not say whether it changed them: {files}. Which belong to the plan's work? You can type their names, with commas."
  options: {mine: "None: leave them unstaged", all: "All: review and stage them"}
  recommended: mine
  free_text: true
gone:
  text: "{tasks} passed, but that work is no longer in {files}. Was it stashed or reverted?"
  options: {accept: "I took it out on purpose", stop: "Stop, so that I can put it back"}
  recommended: stop
  stopped: "The work of {tasks} is no longer in {files}. Put it back (`git stash pop`, perhaps), or reset the task's status to build it again, then resume."
baseline:
  text: "Every task is done, but {commands} failed before this run and still does. The log is {log}."
  options: {accept: "Accept these earlier failures", stop: "Stop, so that I can look"}
  recommended: stop
  stopped: "Every task is done, but {commands} failed before this run and still does. The log is {log}."
human_checks:
  text: "The phase now needs only your own checks: {checks} If one fails, type what you saw."
  options: {confirm: "I checked them, and all pass", stop: "Later"}
  recommended: stop
  free_text: true
  stopped: "The phase is human_needed until you have checked: {checks}"
takeover:
  text: "Another Claude Code session is running {plan} in this working tree. Its open tickets: {tickets}."
  options: &takeover
    leave: "Leave it to that session"
    take: "Take over, voiding its tickets"
  recommended: leave
takeover_unsure:
  text: "Another session was running {plan} in this working tree, and may still be. Its open tickets: {tickets}."
  options: *takeover
  recommended: take
