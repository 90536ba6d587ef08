# The lines that agent-spec's other skills search for. Its log has them whatever the language.
executor: "[run] executor resolvido: {name} (origem: {origin})"
discipline: "[run] executor_discipline injetado (fonte: references/executor-discipline.md)"
batch: "[Fase {phase}] lote paralelo: {tasks} (guards verificados)"
batch_base: "[Fase {phase}] base_sha={base}"
left_out: "[Fase {phase}] {task} removida do lote: {reason}"
alone: "[Fase {phase}] fallback: sequencial {tasks} ({reason})"
base: "[{task}] base_sha={base} (HEAD={commit})"
gates: "[{task}] gates: {gates} ({why})  model: {model}"
dispatch: "[{task}] executor: {model} ({reason})  gates: {gates}"
escalation: "### {task} — escalonamento automático"
retry: "### {task} — retry classification"
retry_with_qa: |-
  - attempt: {attempt}
  - problemas_por_categoria: {categories}
  - overrides_ativos: {why}
  - requires_qa_revalidation: true
  - decisao: QA → Tech Review
  - justificativa: {why}
retry_without_qa: |-
  - attempt: {attempt}
  - problemas_por_categoria: {categories}
  - overrides_ativos: nenhum
  - requires_qa_revalidation: false
  - decisao: Tech Review
  - justificativa: {why}
phase: "Fase {phase}"
verdict: "[{task}] {gate} ({model}): {word}"
debt: "- débito de {task} ({severity}, {category}, {gate}) em {place}: {problem} → {fix}"
blocked: "### {task} — Bloqueada após {attempt} tentativas ({by})"
ungated: "{task} executada sem gates"
staged: "[{task}] staged: {files}"
signals: "[run] rule_candidates: {count} sinais persistidos em {path} (qa={qa}, staff={tech_review}, orquestrador={own})"
# The lines that frame an SDD run.
sdd_opened: "[FASE 0] git ok | cleanup memória stale | sdd_state.yaml: in_progress"
sdd_graph: "Grafo: {waves}"
sdd_batch: "({tasks} parallel-safe)"
sdd_completed: "✅ {done} tasks executadas | {blocked} bloqueadas | sdd_state.yaml: completed"
sdd_blocked: "⛔ {done} tasks executadas | {blocked} bloqueadas"
