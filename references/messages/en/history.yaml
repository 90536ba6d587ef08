# What becomes of commits that the pre-commit hook refused.
withdrawn: >-
  {task}: the run stopped on a wave that the pre-commit hook refused, so that wave's commits were
  taken off the branch and its changes left staged. Resuming puts them back.
remains: >-
  {task}: content that the pre-commit hook refused is still in the commits after {base}. MSD leaves
  them alone, since one is not its own, or a remote, tag or other branch has it. If it was a secret,
  replace that secret.
