declared_model: definido na tarefa
declared_gates: definidos na tarefa
rule: "regra: {rule}"
fallback: o padrão
risk: "deduzidos de {risk}"
kind: "deduzidos: {name}"
fast_kind: "deduzidos: {name}, fora das áreas críticas"
grown: "{reason}; a mudança foi além do plano"
gates_on: --gates
gates_off: uma fase precisa de --gates
suspicions: o MSD tem dúvidas para o QA resolver
only_style: "só o estilo foi rejeitado: {categories}"
repeat_qa:
  not_by_review: a rejeição não veio da revisão
  behaviour: "a correção pode mudar o comportamento: {categories}"
  critical_path: a tarefa toca uma área crítica
  security_flags: o QA levantou alertas de segurança
  high_risk: o risco da tarefa é alto
  files_changed: a correção mudou o conjunto de arquivos
whole_review: "{reason}; revisada ao final, com a mudança inteira"
review_fix: correção da revisão final
checks_only: só roda os testes
empty: o patch está vazio
default: o padrão
