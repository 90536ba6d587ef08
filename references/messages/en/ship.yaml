# Refusals of `git commits` and `ship`: the error's code, its message and its hint.
running:
  - running
  - "the run is still going on"
  - "Let it finish, or pause it."
unfinished:
  - unfinished
  - "the run is not complete"
  - "Resume it, or name the tasks to commit. These have passed: {passed}."
not_passed:
  - not_passed
  - "{tasks} has not passed its gates here"
  - "Resume the run. A task cannot be committed without those that it is entangled with."
cleaned:
  - no_change
  - "`msd-tools clean` has dropped the snapshots of {tasks}"
  - "The change is still staged. Commit it with git."
overlap:
  - conflict
  - "the change of {tasks} in {files} builds on lines that are not committed"
  - "If they are another task's, name that task too. If they are yours, commit them first, or commit those files with git."
nothing:
  - nothing_to_commit
  - "all that passed is already committed"
  - "Push the branch."
no_message:
  - no_message
  - "there is no message for {ids}"
  - "Give -m ID MESSAGE for each commit that `msd-tools git commits` lists."
unmerged:
  - unmerged
  - "the index has unresolved conflicts in {files}"
  - "Resolve them, then run the same command."
refused:
  - commit_refused
  - "git refused the commit {id}: {output}"
  - "Earlier commits stand and the rest is still staged. Mend the cause, then run the same command."
