# Suspicions that QA is asked to confirm or dismiss.
left_out: "These files changed during an interruption and are taken for the user's, so the patch lacks them: {files}. The task must work without them."
not_created: "{file} was to be created and is missing. The executor says: {why}"
empty: "The patch is empty. Judge the criteria by the code as it stands."
weakened: "Possibly weakened test ({kind}) at {place}: {text}"
submodule: "Files changed inside {files}, a separate repository, which the patch cannot show and MSD does not stage."
untouched: "Declared to be modified, but untouched: {files}"
undeclared: "Changed, but not declared by the task: {files}"
shared: "A task that ran at the same time may also have written: {files}"
