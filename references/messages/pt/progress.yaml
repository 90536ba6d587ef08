line: "MSD {done}/{total} · {subject}: {what}"
built: implementada
fixed: "corrigida, na tentativa {attempt}"
needs_input: o executor tem uma pergunta
failed: o executor não conseguiu terminar
passed: "{gate} aprovou"
passed_with_debt: "{gate} aprovou, com {notes}"
rejected: "{gate} rejeitou a tentativa {attempt}: {finding}"
blocked: "bloqueada depois da tentativa {attempt}"
check: "`{command}` {result} ({time})"
no_report: "{role} terminou sem relatório ({why}), o que não gasta tentativa"
staged: "concluída, com {files} no stage"
committed: "concluída, com commit de {files}"
unstaged: concluída, mas edições suas impedem que vá para o stage
eager: "Sem rejeições, este plano inicia {now} agentes. Com `--schedule eager` seriam no máximo {eager}, desde que os executores possam ser retomados."
end:
  state: "{state}: {done} de {tasks}. {reason}"
  built: "Implementado: {tasks} ({files})."
  caught: "Barrado pelos gates e testes: {rejections}."
  catch: "- {task}: {finding}"
  nothing_caught: Nada foi rejeitado.
  cost: "Custo: {calls} e {time} desde o último início."
  tokens: "Tokens contados até agora: {tokens}."
  blocked: "Bloqueadas ou deixadas de lado: {items}."
  overridden: "Aceitas sem passar pelos gates: {items}."
  unstaged: "Aprovadas, mas fora do stage: {items}."
  removed_by_user: "Retiradas por você: {items}."
  accepted_red: "Já falhava antes da execução: {items}."
  yours: "Edições suas, deixadas fora do stage: {items}."
  owed: "Para você fazer ou conferir: {text}"
  warning: "Aviso: {text}"
  debt: "Dívida técnica: {notes}. /msd:msd-debt mostra a lista."
  report: "Relatório completo: {command}"
  next: "Próximo passo: {command}"
