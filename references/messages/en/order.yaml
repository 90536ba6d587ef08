# Why a task does not run beside another.
no_peer: no other parallel task of its phase is ready
depends: "{task} depends on {other}"
consumes: "{task} consumes the symbol {name}, created by {other}"
share: "{task} and {other} share {name}"
no_symbols: "{task} has no symbol fields, so its independence cannot be proved"
no_paths: "{task} declares no paths, so its independence cannot be proved"
vague: "{task} declares the path {path}, which is not one file in the repository"
busy_folder: "the high-contention folder {path}/"
busy_file: "the high-contention file {path}"
path: "the path {path}"
full: "the wave is full (max_parallel is {limit})"
blocked: "{task} is blocked"
halted: "{task} halted"
waits: "{task} waits, since {cause}"
begun: already under way
