# How the executor was chosen, for the log.
argument: argumento explícito
asked: descoberta interativa
earlier: run anterior
default: default
