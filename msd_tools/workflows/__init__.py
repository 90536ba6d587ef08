"""The facts that each skill starts from, which `msd-tools init` prints."""
