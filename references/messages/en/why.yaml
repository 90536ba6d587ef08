# Why a task gets its model and its gates.
declared_model: declared
declared_gates: declared by the task
rule: "rule: {rule}"
fallback: the default
risk: "inferred from {risk}"
kind: "inferred: {name}"
fast_kind: "inferred: {name}, on no critical path"
grown: "{reason}; the change went beyond the plan"
gates_on: --gates
gates_off: a phase needs --gates
suspicions: MSD has doubts for QA to settle
only_style: "only style was rejected: {categories}"
repeat_qa:
  not_by_review: the rejection was not the review's
  behaviour: "the fix may change behaviour: {categories}"
  critical_path: the task touches a critical path
  security_flags: QA raised security flags
  high_risk: the task's risk is high
  files_changed: the fix changed which files the task touches
whole_review: "{reason}; reviewed at the end, with the whole change"
review_fix: a fix for the final review
checks_only: it only runs the tests
empty: the patch is empty
default: default
