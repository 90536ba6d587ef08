"""The moves that need git or the plan's files, one module for each kind."""
