reopened: "{task} foi acrescentada depois que a execução terminou. `msd-tools run start {plan}` a implementa."
attempt: "A tentativa {number} ({model}) fez: {tried} Rejeitada por {by}: {found}"
no_summary: "(o executor não deixou relato.)"
gates: "acrescentada durante a execução"
