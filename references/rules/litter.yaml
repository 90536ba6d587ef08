# What running tests and tools leaves behind. It belongs to no task, even if git does not ignore it.
patterns: [__pycache__, "*.pyc", .pytest_cache, .mypy_cache, .ruff_cache, .hypothesis, .tox, .nox,
  .venv, "*.egg-info", .coverage, ".coverage.*", htmlcov, node_modules, .nyc_output, .eslintcache,
  "*.tsbuildinfo", .next, .turbo, .gradle, .dart_tool, .phpunit.cache, .phpunit.result.cache,
  .DS_Store, Thumbs.db, venv/, "env/bin/{python,pip,activate}*", "env/lib*/python*", env/lib64, pyvenv.cfg, site-packages,
  ".venv*/", .virtualenv, __pypackages__, .pixi, .direnv, .eggs, .ipynb_checkpoints, .pytype, .nuxt,
  .svelte-kit, .angular, .parcel-cache, .pnpm-store, .terraform, vendor/bundle, .rspec_status]
