# Runs each plan on a runner of its own, and returns a branch and a report for each.
# Copy it to .github/workflows/, then set the secret ANTHROPIC_API_KEY and the variable MSD_SOURCE:
# what pip installs MSD from, such as git+URL@COMMIT.
name: MSD

on:
  workflow_dispatch:
    inputs:
      plans:
        description: 'The plans, as a JSON list: ["docs/specs/features/search/v1"]'
        required: true

permissions:
  contents: write

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        plan: ${{ fromJSON(inputs.plans) }}
    env:
      PLAN: ${{ matrix.plan }}
      BRANCH: msd/${{ github.run_id }}-${{ github.run_attempt }}-${{ strategy.job-index }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The token is given to the step that pushes, and not to the agents.
          persist-credentials: false

      # Install what your project's tests need here.

      - name: Install MSD and Claude Code
        env:
          MSD_SOURCE: ${{ vars.MSD_SOURCE }}
        run: |
          python3 -m venv "$RUNNER_TEMP/msd"
          "$RUNNER_TEMP/msd/bin/pip" install --quiet "${MSD_SOURCE:?set this repository variable}"
          "$RUNNER_TEMP/msd/bin/pip" install --quiet --no-deps claude-agent-sdk==0.2.205
          mkdir "$RUNNER_TEMP/bin"
          ln -s "$RUNNER_TEMP/msd/bin/msd-tools" \
            "$RUNNER_TEMP"/msd/lib/*/site-packages/claude_agent_sdk/_bundled/claude "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      - name: Run the plan
        id: run
        # Short of the job's six hours, so that the work is still pushed.
        timeout-minutes: 330
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # The runner is thrown away, so agents may run any command. Narrow the rule if it is not.
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch --create msd-run
          msd-tools exec --permission-mode acceptEdits --allow Bash -- "$PLAN"

      - name: Put the work on branches, and in a bundle
        if: always() && steps.run.outcome != 'skipped'
        env:
          # A file that holds one of these values is withheld. Add any secret that the run had.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          mkdir -p "$RUNNER_TEMP/out"
          msd-tools export -- "$PLAN" "$BRANCH"
          if [ -n "$(git rev-list -1 --branches="$BRANCH*" "^$GITHUB_SHA")" ]; then
            git bundle create "$RUNNER_TEMP/out/work.bundle" --branches="$BRANCH*" "^$GITHUB_SHA"
          fi

      - name: Write the report
        if: always() && steps.run.outcome != 'skipped'
        run: |
          {
            git branch --list --format='Branch: %(refname:short)%0a' "$BRANCH*"
            msd-tools report -- "$PLAN"
          } > "$RUNNER_TEMP/out/report.md"
          cat "$RUNNER_TEMP/out/report.md" >> "$GITHUB_STEP_SUMMARY"

      # Before the push, which GitHub refuses if a task edited .github/workflows/.
      - uses: actions/upload-artifact@v4
        if: always() && steps.run.outcome != 'skipped'
        with:
          name: msd-report-${{ strategy.job-index }}
          path: ${{ runner.temp }}/out

      - name: Push the branches
        if: always() && steps.run.outcome != 'skipped'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git -c credential.helper='!gh auth git-credential' push --no-verify origin \
            "refs/heads/$BRANCH*:refs/heads/$BRANCH*"
