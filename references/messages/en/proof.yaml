# Faults that MSD proves without a model.
red:
  category: tests
  problem: "`{command}` exits with {code}. Its log is {log}."
  fix: "Mend the cause in the code, and run the command until it passes."
timed_out:
  category: tests
  problem: "`{command}` did not finish in time. Its log is {log}."
  fix: "Find what hangs or waits for input."
no_tests:
  category: tests
  problem: "`{command}` ran no tests. Its log is {log}."
  fix: "Put back what lets it find the tests, or write those that it looks for."
gave_up:
  category: logic
  problem: "The last executor could not finish: {summary}"
  fix: "Find another way, or ask with `needs_input`."
missing:
  category: scope
  problem: "The task must create {file}, and it does not exist."
  fix: "Create it, or say under `not_created` why the task is right without it."
empty:
  category: scope
  problem: "The task was reported done, but no file that git tracks or would track has changed."
  fix: "Do the task. If it needs no change, ask with `needs_input`."
weakened:
  category: tests
  problem: "A test is weakened, and no reason is given ({kind}): {text}"
  fix: "Restore it and mend the code. If the test was wrong, or the task retires it, say why there in a `SUT_IS_CORRECT_BECAUSE:` comment."
unmet:
  category: acceptance_criteria
  problem: "Criterion {id} is not met{evidence}"
  fix: "Change the code so that it holds."
broken:
  category: tests
  problem: "{test} fails because of this task{evidence}"
  fix: "Change the code so that it holds."
no_summary:
  category: scope
  problem: "The plan has no summary, or one that says it is blocked."
  fix: "Finish any task of the plan that is left, then write {file}."
