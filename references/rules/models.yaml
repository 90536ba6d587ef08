# For each role, the first condition that holds gives the model. A task's own `model` comes before
# these, for its executor only.
executor:
  critical_path: opus
  high_risk: opus
  many_new_files: opus
  default: sonnet
qa:
  critical_path: opus
  high_risk: opus
  default: sonnet
tech_review:
  critical_path: opus
  high_risk: opus
  security_flags: opus
  repeat_review: opus
  default: sonnet

# The executor's model after a rejection: any model after this many, and a weaker one at once after
# a finding of these severities.
escalation:
  model: opus
  effort: xhigh
  after_rejections: 2
  after_severities: [critical, high]
  # These gates get the same effort whenever a condition above gives them this model.
  gates: [tech_review]
