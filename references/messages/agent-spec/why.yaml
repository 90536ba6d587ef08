# Why a task gets its model and its gates, in agent-spec's wording.
declared_model: declarado
declared_gates: declarado no frontmatter
risk: "inferido: {risk}"
kind: "inferido: tipo={kind}"
fast_kind: "inferido: tipo={kind}, sem critical_paths"
grown: "{reason}; fast path retirado pelo diff"
gates_on: --gates
gates_off: sem --gates
suspicions: indícios para o QA
only_style: "só bloqueios de estilo: {categories}"
repeat_qa:
  not_by_review: a rejeição não veio do Tech Review
  behaviour: "categorias que podem mudar o comportamento: {categories}"
  critical_path: a task toca área crítica
  security_flags: o QA levantou security_flags
  high_risk: "risk: high"
  files_changed: a correção mudou o conjunto de arquivos
whole_review: "{reason}; Tech Review ao final, sobre a mudança inteira"
review_fix: correção da revisão final
checks_only: só roda os testes
empty: patch vazio
rule: "rule: {rule}"
fallback: fallback
default: default
