# The one question about permission rules, at a project's first run.
offer: "This is MSD's first run in this project. Unless `init` gives an error, tell the user in two lines that these permission rules would spare them a prompt for each check and for each command that a gate runs in its copies of the project, and that if they decline, \"go on\" starts the run without them. Then, before `run start` and in a message of its own, run exactly: {command}\nThe client's prompt for it is the question, so ask no other. If it is declined or fails, go on and do not try again."
question: "MSD asks once: add these rules to {file}? They hold for all your sessions in this project. {rules}"
gates: "{rule} lets MSD's reviewing agents run any command in their temporary copies of the project, unasked. That includes scripts that they write, which can reach whatever you can. Your deny rules and sandbox still apply."
not_yours: "Only the user adds permission rules, when an interactive run asks them. Go on without."
unasked: [unasked, "the user was not asked about these rules", "Add them to {file} yourself, or with /permissions."]
unreadable: [bad_json, "{file} is not a valid settings file", "Mend it, then add the rules with /permissions."]
