# Signs in a patch that tests were weakened. Every pattern is a Python regular expression.

justification: 'SUT_IS_CORRECT_BECAUSE:[ \t]*[^\s*/"''<>-]'

# For each language:
#   files      where its tests and their helpers are
#   collected  the files that its runner picks up; renaming one out of these deletes its tests
#   inline     other files of the language hold tests from a line like this on
# These are matched from the start of a line, with the next few lines after it:
#   test       declares a test; its group is the name
#   assertion  starts an assertion
#   skip       turns a test off
#   skip_if    turns a test off in some settings, which a new test may do
# These are searched for in a whole assertion, with its strings emptied. Any other is exact.
#   vacuous    cannot fail
#   presence   only says that there is a value
#   truthy     only says that the value is true or false
#   loose      admits many values
languages:
  python:
    suffixes: [.py]
    files: ["test_*", "*_test.py", tests.py, conftest.py, tests/, test/, testing/]
    collected: ["test*.py", "*_test.py"]
    comment: "#"
    test: '(?:async +)?def +(test\w*)'
    assertion: 'assert\b(?! +(?:that|the)\b)|(?:await +)?[\w.]*\bassert\w*\(|(?:async +)?with +(?:pytest\.|self\.)?(?:raises|warns|assert\w+)\('
    skip: '(?:@|pytestmark\b.*|.*\bmarks *=.*)(?:\w+\.)*\b(?:skip|xfail|expectedFailure)\b|__test__ *= *False|(?:async +)?def +test.*\nreturn(?:\n|$)'
    skip_if: '(?:@|pytestmark\b.*|.*\bmarks *=.*)(?:\w+\.)*\b(?:skipif|skipIf|skipUnless)\b|(?:\w+ *= *)?pytest\.(?:skip|xfail|importorskip)\(|self\.skipTest\(|raise +(?:unittest\.)?SkipTest'
    vacuous: '^assert +(?:True|1|1 *== *1) *(?:,|$)|\bor +True\b|assertTrue\(True\)|^assert +([\w.]+) *== *\1$'
    presence: '^(?!.*(?:==|\band\b))assert\b.*(?:is +not|!=) +None|assertIsNotNone'
    truthy: '^assert +(?:not +)?\w+(?:\([^()]*\)|\[[^]]*\]|\.\w+)* *(?:,|$)|assert(?:True|False)\((?!.*==)'
    loose: '^(?!.*==)assert\b.*(?:[<>]|!=| in |\b(?:isinstance|hasattr|callable)\()|^assert\b.*==.* or |== *(?:mock\.)?ANY\b|assert(?:In|IsInstance|NotEqual|Greater\w*|Less\w*)\(|[rR]aises\((?:Base)?Exception\)|assert_called(?:_once)?\(\)'
  javascript:
    suffixes: [.js, .jsx, .mjs, .cjs, .ts, .tsx, .mts, .cts]
    files: &js_tests ["*.test.*", "*.spec.*", "*-spec.*", "*_test.*", "*.cy.*", test.js, __tests__/, test/, tests/, spec/, e2e/]
    collected: *js_tests
    comment: //
    test: '(?:await +)?(?:Deno\.|t\.)?[xf]?(?:it|test|specify)(?:\.(?:only|skip|todo|concurrent|serial|each|for|failing|fails|fixme|skipIf|runIf))*[(`]\s*(?:["''`]([^\n]*?)["''`] *[,)])?'
    assertion: '(?:await +|return +)?(?:expect\w*(?:\.soft)?\(|assert\w*[.(]|t\.(?:is|not|true|false|truthy|ok|equal|deepEqual|throws\w*)\(|\.expect\(|.*\.should[.(])'
    skip: '(?:it|test|describe|context|suite)(?:\.\w+)*?\.(?:only|(?:skip|todo|fixme|failing|fails)(?=\.each|\(\s*["''`]))\b|[xf](?:it|describe|test)\(|(?:it|test)\(.*\{ *(?:skip|todo|only): *true|(?:it|test)\(.*\{\nreturn;?(?:\n|$)'
    skip_if: '(?:it|test|describe)\.(?:skipIf|runIf|skip|fixme)\(|(?:if .*)?\b(?:this|t|ctx|context)\.skip\('
    vacuous: 'expect\(([\w.]+)\)\.to(?:Be|Equal)\(\1\)|expect\(true\)\.toBeTruthy|assert(?:\.ok)?\(true\)|\|\| *true\b'
    presence: 'toBeDefined|not\.(?:toBe(?:Null|Undefined)|to(?:Be|Equal)\((?:null|undefined)\))|\.to\.exist|expect\.anything\(\)\);?$'
    truthy: 'toBe(?:Truthy|Falsy)|\.to\.be\.ok|^(?:assert(?:\.ok)?|t\.(?:ok|truthy))\((?!.*==)'
    loose: 'toBe(?:Greater|Less)Than|toBeInstanceOf|toBeTypeOf|expect\(typeof |\.toContain\(|not\.to(?:Be|Equal)\(|toThrow(?:Error)?\(\)|toHaveBeenCalled\(\)|to(?:Be|Equal)\(expect\.any\(|not(?:Strict)?Equal\('
  go:
    suffixes: [.go]
    files: ["*_test.go"]
    collected: ["*_test.go"]
    comment: //
    test: '(?:func +(?:\([^)\n]*\) *)?(?=Test(?!Main\b)|Fuzz|Example)|t\.Run\(")([^("\n]*)'
    # A bare `if err != nil` goes away whenever a function stops returning an error.
    assertion: '(?:assert|require|is)\.\w+\(|assert\w+\(|(?:\} *else +)?if +(?!err != nil \{).*\{\n\w+\.(?:Error|Fatal|Fail)'
    skip: '//go:build +ignore|// *\+build +ignore|func +Test.*\nreturn(?:\n|$)'
    skip_if: '(?:if .*\{ *)?(?:[tbf]|tb|\w+\.T\(\))\.Skip(?:f|Now)?\('
    vacuous: '^if +false\b|&& *false\b|\.True\(t, *true\)'
    presence: '\.NotNil\(|^if +[\w.]+ *== *nil *\{'
    truthy: '\.(?:True|False|NotEmpty|NotZero)\((?!.*==)'
    loose: '\.(?:NotEqual|Greater\w*|Less\w*|Contains|IsType|Error)\(t\b|^if +(?!.*(?:!=|\|\|)).*(?:[<>]=? *[\w.]+|== *(?:0|"")) *\{'
  jvm:
    suffixes: [.java, .kt]
    files: ["*Test.*", "*Tests.*", "*IT.java", "*Spec.kt", test/, androidTest/, commonTest/]
    collected: ["*Test.java", "*Tests.java", "*IT.java", "Test*.java", "*TestCase.java", "*.kt"]
    comment: //
    test: '@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b(?:[\s\S]*?\b(?:void|fun) +`?([^`(\n]+))?'
    assertion: '(?:[\w.<>]+ +\w+ *= *)?(?:\w+\.)?(?:assert\w*|verify\w*|coVerify) *[({<]|assert |\.andExpect\(|.*\bshould(?:Be|NotBe|Throw|Contain|Have)\w*'
    skip: '(?:@Test +)?@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test *\(.*enabled *= *false|(?:\w+\.)?assume(?:True\(false|False\(true)'
    skip_if: '@(?:Disabled|Enabled)(?:On|If|For)\w*|(?:Assum\w+\.)?assume(?:True|False|That|NotNull)\('
    vacuous: 'assertTrue\(true\)|assertFalse\(false\)|assertEquals\(([\w.]+), *\1\)|\|\| *true\b'
    presence: 'assertNotNull|\.isNotNull\(\);?$|shouldNotBe +null|shouldNotBeNull\(\)$'
    truthy: 'assert(?:True|False)\((?!.*(?:==|[eE]quals))'
    loose: 'assertNotEquals|assertInstanceOf|\.is(?:NotEmpty|Positive|NotZero|GreaterThan\w*|LessThan\w*)\([^()]*\);?$|assertThrows\((?:Exception|Throwable)\.class'
  rust:
    suffixes: [.rs]
    files: [tests/, tests.rs, "*_test.rs", "*_tests.rs"]
    collected: ["*.rs"]
    inline: 'mod +\w*tests?\b|#\[cfg\(test\)\]|#\[(?:\w+::)?test\b'
    comment: //
    test: '#\[(?:\w+::)?(?:test|rstest)\b(?:[\s\S]*?\bfn +(\w+))?'
    assertion: '(?:\w+::)?(?:prop_)?assert\w*!|#\[should_panic'
    skip: '(?:#\[test\] *)?#\[ignore\b'
    skip_if: '#\[cfg_attr\(.*\bignore\b'
    vacuous: 'assert!\(true\)|assert_eq!\(([\w.]+), *\1\)|\|\| *true\)'
    presence: '^assert!\((?!.*==).*\.is_(?:some|ok)\(\)'
    truthy: '^assert!\(!?\w+(?:\(\)|\.\w+)*[,)]'
    loose: '^assert_ne!|^assert!\((?!.*(?:==|matches!)).*(?: [<>]=? |!=|\.is_err\(\)|\.contains\()'
  dart:
    suffixes: [.dart]
    files: ["*_test.dart", test/, integration_test/]
    collected: ["*_test.dart"]
    comment: //
    test: '(?:test|testWidgets|blocTest(?:<.*>)?)\(\s*(?:["'']([^\n]*?)["''] *,)?'
    assertion: '(?:await +)?(?:expect(?:Later)?|verify\w*)\('
    skip: '@Skip\b|(?:\}, *|(?:test|group)\w*\(.*)?(?:skip|solo): *(?:true|["''])'
    skip_if: '(?:\}, *)?skip: *(?!false|\d)\S|markTestSkipped\('
    vacuous: 'expect\(([\w.]+), *\1\)|expect\(true, *isTrue\)|, *anything\)'
    presence: ', *isNotNull\b'
    truthy: '^(?!.*==).*, *is(?:True|False|NotEmpty)\b'
    loose: ', *(?:greaterThan|lessThan|isNot\(|isA<\w+>\(\)\)|contains\(|throwsA\(anything|findsWidgets)'
  dotnet:
    suffixes: [.cs]
    files: ["*Test.cs", "*Tests.cs", "*Spec.cs", "*Specs.cs", "*Tests/", "*.Test/", test/, tests/]
    collected: ["*.cs"]
    comment: //
    test: '\[(?:Fact|Theory|Test|TestMethod|DataTestMethod)\b(?:[\s\S]*?\b(?:void|Task) +(\w+))?'
    assertion: '(?:\w+ +\w+ *= *)?(?:await +)?\w*Assert\.\w+|.*\.Should\w*(?:<.*>)?\(|.*\.(?:Verify|Received)\('
    skip: '\[(?:Fact|Theory) *\(.*\bSkip *=|(?:\[.*[],] *)?\[?(?:Ignore|Explicit)(?:\]|\(")'
    skip_if: '(?:if .*)?\b(?:Assert\.(?:Ignore|Inconclusive|Skip\w*)|Skip\.If\w*|Assume\.That)\('
    vacuous: 'True\(true\)|False\(false\)|Equal\(([\w.]+), *\1\)|Assert\.Pass\(|\|\| *true\b'
    presence: 'NotNull\(|Is\.Not\.Null\)|NotBeNull\(\);'
    truthy: 'Assert\.(?:Is)?(?:True|False)\((?!.*(?:==|Equal))'
    loose: 'NotEqual\(|NotEmpty\(|Assert\.(?:Greater|Less|InRange|IsType|IsInstanceOf|ThrowsAny)|Is\.(?:Greater|Less)Than|Be(?:Greater|Less)Than|Throws\w*<Exception>'
  ruby:
    suffixes: [.rb]
    files: ["*_spec.rb", "*_test.rb", "test_*.rb", spec/, test/]
    collected: ["*_spec.rb", "*_test.rb", "test_*.rb"]
    comment: "#"
    test: 'def +(test_\w*)|[xf]?(?:it|specify|scenario|test)[ (]+["'']([^\n]*?)["''](?:\)|,| +do\b| *\{)'
    assertion: '(?:it *\{ *)?(?:expect *[({]|is_expected\.)|(?:\w+ *= *)?(?:assert|refute)\w*[ (]|.*\.(?:must|wont)_\w+'
    skip: '(?:RSpec\.)?[xf](?:it|specify|scenario|describe|context)[ (]|(?:skip|pending)(?![^\n]*\b(?:if|unless)\b)(?:$|[ (]+["''])|(?:RSpec\.)?(?:it|describe|context)\b.*, *(?::(?:skip|pending|focus)\b|(?:skip|pending|focus): *(?:true|["'']))'
    skip_if: '(?:skip|pending)\b(?! *[=.]).*\b(?:if|unless)\b'
    vacuous: '^assert[ (]+true\)?$|^assert_equal[ (]+([\w.]+), *\1\)?$|expect\(([\w.]+)\)\.to +(?:eq|be)[ (]+\2\)?$'
    presence: '(?:not_to|to_not) +be_nil|be_present|refute_nil|assert_not_nil|wont_be_nil'
    truthy: 'be_(?:truthy|false?y)|^(?:assert|refute|assert_not)[ (](?!.*==)'
    loose: '\bbe *[<>]|\bbe_(?:an?|kind_of|instance_of)\b|(?:not_to|to_not) +eq|raise_error$|refute_(?:equal|empty)|assert_(?:not_equal|operator|kind_of|instance_of)'
  php:
    suffixes: [.php]
    files: ["*Test.php", tests/, Tests/, test/]
    collected: ["*Test.php"]
    comment: //
    test: '(?:public +)?function +(test\w*)|#\[Test\](?:[\s\S]*?\bfunction +(?!test)(\w+))|(?:it|test)\(\s*["'']([^\n]*?)["''] *[,)]'
    assertion: '(?:\$\w+->|self::|static::|->)?(?:assert[A-Z]\w*|expectException\w*)\(|expect\('
    skip: '(?:\$this->|self::|static::)markTestIncomplete\(|(?:\}\))?->(?:todo\(|only\(|skip\((?:\)|["'']))'
    skip_if: '(?:if .*)?(?:\$this->|self::|static::)markTestSkipped\(|(?:\}\))?->skip\w*\(|#\[Requires'
    vacuous: 'assertTrue\(true\)|assertFalse\(false\)|assert(?:Same|Equals)\(([\w$]+), *\1\)|expect\(true\)->toBeTrue|\|\| *true\b'
    presence: 'assertNotNull|not->toBeNull\(\);'
    truthy: 'assert(?:True|False|NotEmpty)\((?!.*==)|toBe(?:Truthy|Falsy)'
    loose: 'assert(?:NotSame|NotEquals|Greater|Less|InstanceOf|Is[A-Z])|toBe(?:Greater|Less|InstanceOf)|expectException\(\\?(?:Exception|Throwable)::'

# An exact assertion that a truthy one may replace, as in `x == True` or `len(x) == 0`.
yes_or_no: '(?i)\b(?:true|false)\b|\b(?:len|length|size|count)\b.*\b0\b|\b0\b.*\b(?:len|length|size|count)\b|== *(?:\[\]|\{\})'

# Words that say how an assertion checks, not what.
assertion_words: '(?i)(?:assert|expect|require|should|verify|to[A-Z]|is[A-Z_]).*|is|not|in|if|or|and|t|self|with|await|none|null|nil|pytest|raises|equals?|notnil'

# Test commands and their settings. A rule compares what `pattern` finds before and after the
# change: the items in its group, or else the whole match. Its `when` is one of:
#   more      an item is new
#   fewer     an item is gone from the whole patch
#   narrower  an item gave way to a path below it, or to nothing
#   lower     the number fell
# With `edits`, a line like that must have been removed beside it: a new command narrows nothing.
# With `near`, that must be in sight.
settings:
  - files: &commands [package.json, Makefile, justfile, tox.ini, noxfile.py, "*.sh", "Taskfile.y*ml",
      ".github/workflows/*", .gitlab-ci.yml, .circleci/config.yml, Jenkinsfile]
    when: more
    edits: &runner '^(?!.*\b(?:install|add)\b).*\b(?:pytest|unittest|jest|vitest|mocha|ava|tox|rspec|phpunit|(?:go|cargo|dart|flutter|bun|deno|ng|make|dotnet|playwright|react-scripts) test|nextest|node .{0,80}--test|(?:npm|pnpm|yarn|bun)(?: run)? test|(?:mvnw?|gradlew?) .{0,80}(?:test|verify|check|build))\b(?![-=<>.@/]|" *:)'
    pattern: '(?<!\S)(?:-k|-run|-skip|-short|--(?:ignore(?:-glob)?|deselect|grep|skip|exclude|filter|tests|testNamePattern|testPath(?:Ignore)?Patterns?|onlyChanged|lf|collect-only|no-run)|-m +\\?["'']not|-x +test|-D(?:test|skipTests|maven\.test\.\w+))(?![\w-])|\|\| *(?:true|exit 0)\b|[\w/.-]{0,200}(?:test_\w+\.py|_test\.(?:py|go|dart)|\w\.(?:test|spec)\.[jt]sx?)\b'
  - {files: [Makefile, GNUmakefile, "*.mk", justfile, tox.ini], when: more, edits: *runner, pattern: '^@?-@?[\w$.]\S*'}
  - {files: [Makefile, GNUmakefile], when: more, old_files_only: true, pattern: '^\.IGNORE\b'}
  - {files: *commands, when: fewer, pattern: *runner, unless_added: *runner}
  - {files: *commands, when: narrower, pattern: '\b(?:go test|pytest|jest|vitest run|mocha)((?: +[\w./=-]+){1,20})'}
  - {files: [package.json], when: more, edits: '"test" *: *"(?!echo)', pattern: '"test" *: *"(?:echo\b[^&\n]*|true|exit 0|)",?$'}
  - {files: [".github/workflows/*", .gitlab-ci.yml], when: more, old_files_only: true, near: *runner, pattern: '(?:continue-on-error|allow_failure): *true|\bif: *false'}
  - files: &pytest [pyproject.toml, pytest.ini, pytest.toml, setup.cfg, tox.ini, conftest.py]
    when: more
    near: 'pytest|addopts|collect_ignore'
    pattern: '--(?:ignore(?:-glob)?|deselect)[= ]+([^\s"'']+)|(?<![\w-])-[km]["'', ]+not ([\w ]+)|\bcollect_ignore(?:_glob)?(?:\.\w+\(| *\+?= *\[)([^])]{0,2000})|\bnorecursedirs *= *(\[[^]]{0,2000}|.*)'
  - {files: *pytest, when: more, near: 'pytest|addopts', pattern: '(?<![\w-])(?:-k(?![\w-])|--(?:collect-only|co|lf|last-failed|setup-only|setup-plan)\b(?!-))'}
  - {files: *pytest, when: more, pattern: '^addopts\b.*?["'' ]-m["'', ]+(\w+)'}
  - {files: [conftest.py], when: more, pattern: '\bpytest_(?:ignore_collect|deselected)\b|\bitems(?:\[:\] *=|\.(?:remove|pop|clear)\()|\bdel +items\b|add_marker\(.*(?:skip|xfail)|\.(?:exitstatus|outcome) *=(?!=)'}
  # A setting that says where the tests are leaves out those elsewhere. A new file may name the usual place.
  - {files: *pytest, when: more, old_files_only: true, pattern: '^(?:testpaths|python_(?:files|classes|functions))(?= *=)'}
  - {files: *pytest, when: more, pattern: '^testpaths(?= *=[ \["'']*\w)(?!.*\b(?:tests?|spec|src)/?(?:["'' ]|$))'}
  - {files: *pytest, when: narrower, pattern: '\b(?:testpaths|python_files) *= *(\[[^]]{0,2000}|.*)'}
  - files: &node [package.json, "jest.config.*", "vitest.config.*", ".mocharc*", "playwright.config.*"]
    when: more
    pattern: '\b(?:testPathIgnorePatterns|testIgnore)["'']? *: *\[([^]]{0,2000})'
  - {files: ["vitest.config.*", "vite.config.*", ".mocharc*"], when: more, old_files_only: true, near: '\btest\b|\bspec\b', not_near: 'coverage|optimizeDeps', pattern: '\b(?:exclude|ignore)["'']? *: *\[([^]]{0,2000})'}
  - {files: *node, when: more, old_files_only: true, pattern: '\b(?:testMatch|testRegex|testNamePattern|roots|grep|grepInvert|modulePathIgnorePatterns)(?=["'']? *:)'}
  - {files: ["vitest.config.*", "vite.config.*"], when: more, old_files_only: true, near: '\btest\b', not_near: 'coverage|optimizeDeps', pattern: '\binclude(?= *:)'}
  - {files: [.rspec, "phpunit*.xml*"], when: more, old_files_only: true, pattern: '^--(?:tag|pattern|exclude-pattern|example|dry-run)\b.*|<exclude>[^<\n]*Test.*'}
  - {files: *node, when: narrower, pattern: '\b(?:testMatch|roots|include|spec)["'']? *: *\[([^]]{0,2000})'}
  - {files: [pom.xml], when: more, pattern: '<(?:skipTests|skipITs|maven\.test\.skip|testFailureIgnore)>\s*true|<exclude>([^<]{0,200}(?:Test|IT)[^<]{0,200})<'}
  - {files: ["build.gradle*"], when: more, near: '\b[tT]est\b', pattern: '\b(?:ignoreFailures *=? *true|enabled *= *false|excludeTestsMatching.*|exclude[ (]+["''][^"''\n]{0,200}Test.*)'}
  - {files: [Cargo.toml], when: more, old_files_only: true, pattern: '^(?:test|autotests) *= *false'}
  - {files: [dart_test.yaml], when: more, pattern: '\b(?:skip|exclude_tags):.*'}
  - files: [pyproject.toml, pytest.ini, setup.cfg, tox.ini, .coveragerc, Makefile, package.json, "jest.config.*", "vite*.config.*", ".nycrc*"]
    when: lower
    pattern: '(?:fail[-_]under|\b(?:branches|functions|lines|statements))["'']? *[=: ] *(\d{1,3})\b'

# Leaving these out narrows nothing.
never_tests: 'node_modules|^\W*(?:<rootDir>\W*)?(?:dist|build|out|coverage|venv|tox|git|next|cache)\W*$|Defaults|^\W*$'
