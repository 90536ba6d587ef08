# What the orchestrator and the agents are told between steps.
ticket: "MSD ticket {ticket}: run `msd-tools run brief {plan} {ticket}` and follow the file at brief_path."
review: "Your brief is the file {brief}. Read it first."
next: "MSD next: {due}"
late: "The summary came with an earlier result. Show it only once. MSD next: {due}"
sent_back: "The MSD run has actions due. Do them now. MSD next: {due}"
compacted: >-
  You are orchestrating an MSD run of {plan}. If its instructions are gone from your context,
  `msd-tools show orchestrator` prints them. MSD next: {due}
malformed: "Not filed: {error}. {hint}"
filed: "{ticket} is filed."
not_filed: "{ticket} was not filed ({why})."
shorten: "Your report is filed. Now end with this one line and nothing else: {ticket} is filed."
hook_task: "Make the repository's pre-commit hook pass on the commits of {tasks}, without changing or bypassing the hook"
hook_rewrites: "The hook rewrites files, and MSD could not settle that by committing its result."
nothing_to_commit: "Nothing new in those files. That is normal for planning files, which MSD commits itself, and for ignored ones."
addition: |-
  {text}

  The user asked for this as an addition to {task} ({title}).
