# What the user is told of the checks.
missing_tool: "`{command}` cannot run, since a program that it needs is not installed. Its log is {log}. Install that, or name another command with --test-command, and resume."
no_tests: "`{command}` found no tests, so nothing has been tested."
