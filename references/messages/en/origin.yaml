# How the executor was chosen, for the log.
argument: named in the command
asked: the user's choice
earlier: as in the earlier run
default: the default
