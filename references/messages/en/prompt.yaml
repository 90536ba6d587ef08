# What the orchestrator and the agents are told between steps.
ticket: "MSD ticket {ticket}: run `msd-tools run brief {plan} {ticket}` and follow the file at brief_path."
next: "MSD next: {due}"
sent_back: "The MSD run has actions due. Do them now. MSD next: {due}"
compacted: >-
  You are orchestrating an MSD run of {plan}. If its instructions are gone from your context,
  `msd-tools show orchestrator` prints them. MSD next: {due}
malformed: "Not filed: {error}. {hint}"
filed: "{ticket} is filed."
not_filed: "{ticket} was not filed ({why})."
shorten: "Your report is filed. Now end with this one line and nothing else: {ticket} is filed."
