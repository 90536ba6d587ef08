# Work that the user adds to a run, and the account of a blocked task.
reopened: "{task} was added after the run had completed. `msd-tools run start {plan}` builds it."
attempt: "Attempt {number} ({model}) tried: {tried} Rejected by {by}: {found}"
no_summary: "(its executor left no account.)"
gates: "added during the run"
