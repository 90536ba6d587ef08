# The lines that the user sees as a run goes on, and at its end.
line: "MSD {done}/{total} · {subject}: {what}"
built: built
fixed: "fixed, in attempt {attempt}"
needs_input: its executor has a question
failed: its executor could not finish
passed: "{gate} passed it"
passed_with_debt: "{gate} passed it, with {notes}"
rejected: "{gate} rejected attempt {attempt}: {finding}"
blocked: "blocked after attempt {attempt}"
check: "`{command}` {result} ({time})"
no_report: "{role} ended with no report ({why}), which costs no attempt"
staged: "done, with {files} staged"
committed: "done, with {files} committed"
unstaged: done, but your own edits keep it from being staged
eager: "With no rejection, this plan starts {now} agents. `--schedule eager` would start at most {eager}, provided that builders can be resumed."
end:
  state: "{state}: {done} of {tasks} done. {reason}"
  built: "Built: {tasks} ({files})."
  caught: "Caught by the gates and checks: {rejections}."
  catch: "- {task}: {finding}"
  nothing_caught: Nothing was rejected.
  cost: "Cost: {calls}, and {time} since the last start."
  tokens: "Tokens counted so far: {tokens}."
  blocked: "Blocked or set aside: {items}."
  overridden: "Accepted without passing its gates: {items}."
  unstaged: "Passed, but not staged: {items}."
  removed_by_user: "Taken out by you: {items}."
  accepted_red: "Failing since before the run: {items}."
  yours: "Your own edits, left unstaged: {items}."
  owed: "For you to do or check: {text}"
  warning: "Warning: {text}"
  debt: "Debt: {notes}, which /msd:msd-debt lists."
  report: "Full report: {command}"
  next: "Next: {command}"
