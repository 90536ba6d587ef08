red: "`{command}` falhou com o código {code}. O log está em {log}."
default_branch: uma branch padrão
no_base:
  - no_base
  - "não há commit em comum com {base}"
  - "Indique a branch ou o commit de onde o trabalho partiu. Em um clone raso, busque mais histórico."
nothing:
  - nothing_to_review
  - "nada mudou desde {base}"
  - "Indique uma base anterior, como HEAD~3."
too_large:
  - too_large
  - "{count} arquivos mudaram desde {base}, e uma revisão aceita até {most}"
  - "Indique uma base mais recente."
not_open:
  - no_review
  - "não há revisão aberta aqui"
  - "Abra uma com `msd-tools review start`."
unknown:
  - unknown_ticket
  - "{name} não faz parte da revisão aberta"
  - "Use os tickets e comandos que `msd-tools review start` mostrou por último."
missing:
  - reports_missing
  - "ainda não há relatório de {tickets}"
  - "Espere por eles. Se um agente terminou sem entregar o seu, inicie-o de novo com o mesmo prompt."
