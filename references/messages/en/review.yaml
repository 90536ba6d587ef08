# The review of existing work. A list is a refusal: the error's code, its message and its hint.
red: "`{command}` failed with exit {code}. Its log is {log}."
default_branch: a default branch
no_base:
  - no_base
  - "there is no commit in common with {base}"
  - "Name the branch or commit that the work started from. In a shallow clone, fetch more history."
nothing:
  - nothing_to_review
  - "nothing has changed since {base}"
  - "Name an earlier base, such as HEAD~3."
too_large:
  - too_large
  - "{count} files have changed since {base}, and a review takes {most}"
  - "Name a later base."
not_open:
  - no_review
  - "no review is open here"
  - "Start one with `msd-tools review start`."
unknown:
  - unknown_ticket
  - "{name} is not part of the open review"
  - "Use the tickets and commands that `msd-tools review start` last printed."
missing:
  - reports_missing
  - "there is no report yet from {tickets}"
  - "Wait for them. If an agent has ended without filing, start it again with the same prompt."
