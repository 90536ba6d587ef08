# What users read for the work that a run adds to the plan's.
added: "Added on request"
review: "Review of the whole change"
hook: "Pre-commit hook"
phase: "Verification"
baseline: "First check"
final: "Final check"
