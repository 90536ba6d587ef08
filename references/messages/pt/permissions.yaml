question: "O MSD pergunta uma única vez: acrescentar estas regras a {file}? Elas valem para todas as suas sessões neste projeto. {rules}"
