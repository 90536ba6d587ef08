# The states, steps and other values that JSON holds in English, as a person reads them.
and: and
unknown: unknown
none: none
default: default
inherit: inherit
user: user
caller: caller
thousands: ","
running: running
paused: paused
blocked: blocked
completed: completed
interrupted: interrupted
unfinished: unfinished
not started: not started
unreadable: unreadable
waiting: waiting
build: build
inspect: inspect
check: check
checks: checks
review: review
verify: verify
done: done
aside: aside
overridden: overridden
unstaged: unstaged
passed: passed
rejected: rejected
failed: failed
flaky: flaky
timed out: timed out
never ran: never ran
under way: under way
needs input: needs input
lost: lost
malformed: malformed
limit: limit
unused: unused
withdrawn: withdrawn
critical: critical
high: high
medium: medium
low: low
complete: complete
deferred: deferred
unplanned: unplanned
planned: planned
executing: executing
unverified: unverified
gaps found: gaps found
human needed: human needed
# The kinds of task in references/rules/gates.yaml.
padrao novo: new pattern
candidato adr: architecture decision
service complexo: complex service
service externo: external service
service simples: simple service
config isolada: configuration
constantes isoladas: constants
crud handler: CRUD handler
refactor cross module: refactor across modules
