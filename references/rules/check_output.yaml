# What a check's command and output tell beyond its exit code. Each pattern is a Python regular expression.

# A command fails if any stage of a pipe does, unless it matches one of these.
pipe_decides:
  - '(?:^|[\s;&|(])!\s'                                   # `! cmd | grep` wants nothing found
  - '\|\s*(?:[ef]?grep|rg)\b[^|;&]*\s(?:-\w*[qcml]|--(?:quiet|silent|count))'
  - '\|\s*(?:wc|diff|cmp|read|awk)\b|\|\s*sed\b[^|;&]*\dq'  # these judge, or stop reading early
  - '(?:^|[\s;&(])(?:yes|[ef]?grep|rg|git grep)\b(?<!\| grep)(?<!\| egrep)(?<!\| rg)[^|;&]*\|(?!\|)|/dev/(?:u?random|zero)'
  - '\$\([^()]*\|'
# A task's own command may also look for what a failing program prints.
tasks_pipe_decides: ['\|\s*(?:[ef]?grep|rg)\b(?! +-\w*v)']

# The group is the name of a failing test, or of a file or package that could not run.
failing:
  pytest: '^(?:FAILED|ERROR) ([^\s:]+\.\w+(?:::[^\s\[]+(?:\[.*?\](?= - |$))?)?)(?: - |$)'
  unittest: '^(?:FAIL|ERROR): (\w+ \([\w.]+\).*)'
  jest: '^ +● (?!Console$)(.+)|^ ?FAIL +(\S+\.[cm]?[jt]sx?)(?: \([\d.]+ m?s\))?$'
  vitest: '^ FAIL  (.+ (?:>|\[) .+)'
  node: '^ *✖ (.+) \([\d.]+ms\)$|^ *not ok \d+ (?:- )?([^#\n]+)$'
  bun: '^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$'
  go: '^ *--- FAIL: (\S+)|^FAIL\t(\S+(?: \[\w+ failed\])?)'
  cargo: '^test (.+?)(?: \(line \d+\))? \.\.\. FAILED$'
  maven: '^\[ERROR\] (\S+) +(?:-- )?Time elapsed.*<<<'
  gradle: '^(\S.* > .+) FAILED$'
  dotnet: '^ +Failed (\S.*) \[[^]]*s\]$'
  rspec: '^rspec \S+ # (.+)'
  minitest: '^(?:Failure|Error):\n(\S+#\w+)'
  phpunit: '^\d+\) ([\w\\]+::\w+.*)'
  dart: '^[\d:]+ \+\d+(?: ~\d+)? -\d+: (.+) \[E\]$'
# The runner gave up, so tests that it never reached may fail too.
stopped_early: ['stopping after \d+ failure', 'errors? during collection', '_FailedTest', '\[(?:build|setup) failed\]',
  '^panic: ', 'Test suite failed to run', 'Failed Suites', '^error: test failed', '^\[INFO\] .* SKIPPED$']

# No test ran if the output has one of the first and none of the second.
none_ran: ['^Ran 0 tests', '^(?:=+ )?(?:no tests ran|\d+ deselected|\d+(?:/\d+)? tests? collected)\b.* in [\d.]+s',
  '^No tests? (?:files )?(?:were )?(?:found|executed|ran)', '^ +0 passing', '^(?:#|ℹ) tests 0$', '\[no test(?: files|s to run)\]',
  '^running 0 tests', '^\[INFO\] No tests to run', '^> Task \S*:test NO-SOURCE', '^No test (?:is available|matches)',
  '^0 (?:examples|runs),']
some_ran: ['^Ran [1-9]', '\b[1-9]\d* (?:passed|passing|pass|failed|failing|examples?|runs|errors?)\b', '^(?:#|ℹ) tests [1-9]',
  '^ok .*(?<!\])$', '^FAIL', '^running [1-9]', 'Tests run: [1-9]', '^> Task \S*:test(?! NO-SOURCE)\b', 'Total: +[1-9]', '^OK \([1-9]']

# The program is not installed, as exit 127 also says.
missing_tool: ['^\S*python[\d.]*: No module named', '^make.*Error 127$', '^error: Failed to spawn', '^Command not found: ']
# A task may be what installs it if it declares one of these files, or declares none and has such a title.
installing_files: [package.json, pyproject.toml, setup.py, setup.cfg, "requirements*.txt", requirements/, Pipfile,
  Gemfile, composer.json, Makefile, justfile, mise.toml, .tool-versions, pom.xml, "build.gradle*"]
installing_title: '(?i)instal|set ?up|scaffold|bootstrap|ini[tc]|configur|depend|tooling|infra'
