# How a project's manifests name its checks, when neither the flag nor the config does.
#
# Each toolchain offers its first recipe whose conditions all hold.
#   has      one of these files or globs exists in the project's folder
#   above    one of these exists there, or in a folder above it in the repository
#   says     for one of these files, the text matches; its group `name` fills in a runner's {name}
#   script   package.json has this script, and it is no placeholder
#   run      the commands; {run} is the `prefix` of the toolchain's first runner that holds,
#            and {dashes} the `--` that only npm needs before a script's arguments
#   before   further commands, with their own conditions, that run first
toolchains:
  node:
    runners:
      - {says: {package.json: '"packageManager"\s*:\s*"pnpm'}, prefix: pnpm}
      - {says: {package.json: '"packageManager"\s*:\s*"yarn'}, prefix: yarn}
      - {says: {package.json: '"packageManager"\s*:\s*"bun'}, prefix: bun}
      - {says: {package.json: '"packageManager"\s*:\s*"npm'}, prefix: npm}
      - {has: [package-lock.json], prefix: npm}
      - {above: [pnpm-lock.yaml, pnpm-workspace.yaml], prefix: pnpm}
      - {above: [yarn.lock], prefix: yarn}
      - {above: [bun.lock, bun.lockb], prefix: bun}
      - {prefix: npm}
    before:
      - {script: typecheck, run: ["{run} run typecheck"]}
      - {script: type-check, run: ["{run} run type-check"]}
    recipes:
      # Without CI these runners watch for changes and never exit.
      - script: test
        says: {package.json: '"test"\s*:\s*"[^"]*(react-scripts|craco|react-app-rewired) test'}
        run: ["CI=true {run} run test"]
      - script: test
        says: {package.json: '(?s)\A(?=.*"karma").*"test"\s*:\s*"ng test(?![^"]*(watch|[&|;]))'}
        run: ["{run} run test{dashes} --watch=false"]
      - {script: test, run: ["{run} run test"]}
      - {script: "test:ci", run: ["{run} run test:ci"]}
      - {script: "test:run", run: ["{run} run test:run"]}
      - {script: "test:unit", run: ["{run} run test:unit"]}
      - above: [bun.lock, bun.lockb, bunfig.toml]
        has: ["*.test.*", "*.spec.*", "src/**/*.test.*", "src/**/*.spec.*", "test*/**/*.test.*", "test*/**/*.spec.*"]
        run: [bun test]
  python:
    runners:
      # uv installs the group `dev`, but no other group and no extra unless it is told to.
      - above: [uv.lock]
        says: {pyproject.toml: '^\[project\.optional-dependencies\]\n(?:(?!\[).*\n)*?(?P<name>[\w-]+) *= *\[(?:[^]\[]|\[[^]\[]*\])*?["'']pytest\b'}
        prefix: uv run --extra {name} python
      - above: [uv.lock]
        says: {pyproject.toml: '^\[dependency-groups\]\n(?:(?!\[).*\n)*?(?!dev *=)(?P<name>[\w-]+) *= *\[(?:[^]\[]|\[[^]\[]*\])*?["'']pytest\b'}
        prefix: uv run --group {name} python
      - {above: [uv.lock], prefix: uv run python}
      - {has: [poetry.lock], prefix: poetry run python}
      - {has: [pdm.lock], prefix: pdm run python}
      - {has: [Pipfile], prefix: pipenv run python}
      - {has: [.venv/bin/python], prefix: .venv/bin/python}
      - {has: [venv/bin/python], prefix: venv/bin/python}
      - {says: {pyproject.toml: '^\[tool\.poetry[].]'}, prefix: poetry run python}
      - {prefix: python3}
    recipes:
      - {has: [pytest.ini, pytest.toml, conftest.py, tests/conftest.py], run: &pytest ["{run} -m pytest"]}
      - says: {pyproject.toml: &named '^[^#\n]*\bpytest\b', setup.cfg: *named, setup.py: *named,
          tox.ini: *named, Pipfile: *named, "requirements*.txt": *named, "requirements/*.txt": *named}
        run: *pytest
      - {says: {manage.py: django}, run: ["{run} manage.py test"]}
      - says: {"test_*.py": &plain '^(async )?def test|^(import|from) pytest', "test*/test_*.py": *plain,
          "test*/*/test_*.py": *plain, "test*/*_test.py": *plain, "*_test.py": *plain}
        run: *pytest
      - {says: {"test*.py": &unittest unittest}, run: &discover ["{run} -m unittest"]}
      - {has: [tests/__init__.py], says: {"tests/test*.py": *unittest}, run: *discover}
      - {says: {"tests/test*.py": *unittest}, run: ["{run} -m unittest discover -s tests"]}
      - {says: {"test/test*.py": *unittest}, run: ["{run} -m unittest discover -s test"]}
  go:
    recipes:
      - {has: [go.mod], run: [go test ./...]}
  rust:
    recipes:
      - {says: {Cargo.toml: '^\[workspace\]'}, run: [cargo test --workspace]}
      - {has: [Cargo.toml], run: [cargo test]}
  maven:
    runners: [{has: [mvnw], prefix: ./mvnw}, {prefix: mvn}]
    recipes:
      - {has: [pom.xml], run: ["{run} -B test"]}
  gradle:
    runners: [{has: [gradlew], prefix: ./gradlew}, {prefix: gradle}]
    recipes:
      - {has: [build.gradle, build.gradle.kts, settings.gradle, settings.gradle.kts], run: ["{run} test"]}
  dart:
    recipes:
      - {says: {pubspec.yaml: '^ +sdk:\s*["'']?flutter'}, run: [flutter test]}
      - {has: [pubspec.yaml], run: [dart test]}
  dotnet:
    recipes:
      - {has: ["*.sln", "*.slnx"], run: [dotnet test]}
      - {says: {"*.?sproj": 'Test\.Sdk|MSTest|xunit|NUnit'}, run: [dotnet test]}
  ruby:
    runners: [{has: [Gemfile], prefix: "bundle exec "}]
    recipes:
      - {has: [.rspec, "spec/*_spec.rb", spec/spec_helper.rb], run: ["{run}rspec"]}
      - {has: [bin/rails], says: {test/test_helper.rb: ''}, run: [bin/rails test]}
      - {says: {Rakefile: 'TestTask'}, run: ["{run}rake test"]}
  php:
    recipes:
      - {says: {composer.json: '"test"\s*:'}, run: [composer test]}
      - {has: [tests/Pest.php], run: [vendor/bin/pest]}
      - {has: ["phpunit.xml*", phpunit.dist.xml], run: [vendor/bin/phpunit]}

# A project's own entry point. It is offered first, beside what the toolchains offer.
task_runners:
  - {says: {Makefile: &target '^([^\s:#]+ +)*test( +[^\s:=]+)* *:(?!:?=)', makefile: *target, GNUmakefile: *target},
    run: [make test]}
  - {says: {justfile: &recipe '^@?test( +[*]\w+)? *:(?!=)', Justfile: *recipe}, run: [just test]}

# A script that tests nothing, or that never exits.
placeholder: '^\s*((echo( [^&|;]*)?|exit \d+|true|:)\s*(&&|;|$)\s*)*$|--watch(All)?(\s|$)'

# Where the folder itself offers nothing, projects are looked for in these below it.
subfolders: ["*", "apps/*", "packages/*", "services/*"]
not_projects: [node_modules, vendor, third_party, examples, example, docs, build, dist, target, venv,
  test, tests]
