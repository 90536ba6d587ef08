# agent-spec's log is in Portuguese, and its other skills search for these lines.
started: "[run] início: {plan}"
resumed_run: "[run] retomada: {plan}"
executor: "[run] executor resolvido: {name} (origem: {origin})"
discipline: "[run] executor_discipline injetado (fonte: references/executor-discipline.md)"
checks: "[run] checks: {commands}"
no_checks: "[run] checks: nenhum comando de teste"
note: "[{scope}] {text}"
warned: "[run] aviso: {text}"
replanned: "[run] plano alterado: {tasks}"
status_edited: "[{task}] status alterado pelo usuário: {status}"
answer: "[{task}] escolha ({kind}): {option} (por: {by}) {text}"
batch: "[Fase {phase}] lote paralelo: {tasks} (guards verificados)"
batch_base: "[Fase {phase}] base_sha={base}"
left_out: "[Fase {phase}] {task} removida do lote: {reason}"
alone: "[Fase {phase}] fallback: sequencial {tasks} ({reason})"
base: "[{task}] base_sha={base} (HEAD={commit})"
gates: "[{task}] gates: {gates} ({why})  model: {model}"
dispatch: "[{task}] executor: {model} ({reason})  gates: {gates}"
escalation: "### {task} — escalonamento automático"
regated: "[{task}] gates: {gates} ({reason})"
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
green: "[{task}] check ok: {command}"
red: "[{task}] check falhou (exit {code}): {command}"
flaky: "[{task}] check flaky, passou na segunda execução: {command}"
verdict: "[{task}] {gate} ({model}): {word}"
owed: "[{task}] {id} fica com o usuário: {evidence}"
debt: "- débito de {task} ({severity}, {category}, {gate}) em {place}: {problem} → {fix}"
rejection: "[{task}] tentativa {attempt} rejeitada ({by})"
blocked: "### {task} — Bloqueada após {attempt} tentativas ({by})"
finding: "- {severity} ({category}, {gate}) em {place}: {problem} → {fix}"
malformed: "[{task}] relatório ilegível: {why}"
void: "[{task}] ticket {ticket} anulado ({why}), sem custo de tentativa. {detail}"
override: "[{task}] override: aceita pelo usuário sem aprovação dos gates"
ungated: "{task} executada sem gates"
staged: "[{task}] staged: {files}"
committed_files: "[{task}] commit: {files}"
revert: "[{task}] {kind}; o estado anterior está no snapshot {saved}"
revert_failed: "[{task}] {kind} não realizado: {reason}"
concluded: "[run] verificação: {status}"
signals: "[run] rule_candidates: {count} sinais persistidos em {path} (qa={qa}, staff={tech_review}, orquestrador={own})"
end: "[run] {state}: {reason}"
