# How a file is told from other words in the sentences of a checklist's step.

# With one of these, a name needs no folder to be a file.
extensions: [c, cc, cfg, cjs, cpp, cs, csproj, css, csv, dart, erb, ex, exs, go, gradle, graphql, h,
  hpp, html, ini, java, js, json, jsx, kt, kts, lock, lua, md, mdx, mjs, mod, php, prisma, proto, ps1,
  py, rb, rs, rst, scala, scss, sh, sql, svelte, svg, swift, tf, toml, ts, tsx, txt, vue, xml, yaml,
  yml]
files: [Dockerfile, Makefile, Gemfile, Procfile, Justfile, .gitignore, .editorconfig, .env.example]
not_files: [node.js, next.js, nuxt.js, nest.js, vue.js, react.js, express.js, three.js, chart.js,
  d3.js, alpine.js]

# Where the project's part of an absolute path starts.
folders: [src, lib, app, apps, packages, backend, frontend, cmd, internal, pkg, test, tests, docs,
  scripts, config]

# Read and not written: a file after one of these words, and the plan's own documents.
before_a_source: [per, see, like, following, mirroring, read, inspect, conforme, veja]
specs: [spec.md, plan.md, research.md, data-model.md, quickstart.md, proposal.md, design.md,
  requirements.md, bugfix.md, tasks.md]

# A step that names the tests, and has no word but these, is left to the checks.
running_tests: [a, all, and, any, are, arise, ask, check, checkpoint, complete, confirm, ensure,
  entire, existing, final, full, green, if, is, it, make, "no", pass, passes, passing, questions,
  regressions, run, see, still, suite, sure, test, tests, that, the, they, to, unit, user, verify,
  whole]
