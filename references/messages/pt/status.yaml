headline: "{state}: {done} de {tasks}"
columns: [Tarefa, Etapa, Tentativa, Modelo, Tempo, Tokens, Aguarda, Título]
not_shown: "Fora da lista: {tasks}"
show_all: "--all mostra tudo."
more: "Mais {count}. --all mostra tudo."
why_blocked: "Por que {task} está bloqueada:"
findings: "Apontamentos em aberto:"
warning: "Aviso: {text}"
problem: "Problema: {text}"
checking: "Testando: {command}"
question: "Pergunta: {text}"
interrupted: O Claude Code foi encerrado antes do fim da execução.
tokens: "Tokens: {summary}"
share: ", dos quais {tokens} do orquestrador"
limit: "; o limite é {tokens}"
partial: "{tokens} (parcial: falta contar {missing})"
orchestrator: o trabalho do orquestrador
part_of_orchestrator: parte do trabalho do orquestrador
next: "Próximo passo: {command}"
next_if_stopped: "Próximo passo, se parar: {command}"
no_plan: "Não há nenhum plano aqui.\nPróximo passo: /msd:msd-new-project, ou /msd:msd-quick para uma tarefa só"
more_work: /msd:msd-quick, ou planeje mais trabalho
milestone: "Marco: {title}"
shipped: "Entregue: {titles}"
phase_columns: [Fase, Estado, Planos, Nome, Motivo]
plan_columns: [Estado, Feitas, Plano]
here: "Você está na fase {number}, {name}: {reason}"
phase:
  shipped: entregue
  ticked: o roadmap a marca como feita
  failed: "{file} tem conferências que falharam"
  untried: "falta testar as correções das verificações que falharam"
  no_summary: "marcada como feita, embora falte o resumo de {plans}"
  deferred: o roadmap a deixa para depois
  left: "planos por fazer: {left} de {total}"
  halted: "houve uma parada em {plans}; veja o resumo"
  unplanned: ainda não tem planos
  unverified: implementada, mas não verificada como está agora
  gaps_found: a verificação encontrou lacunas
  human_needed: implementada, e aguarda a conferência de uma pessoa
