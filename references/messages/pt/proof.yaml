red:
  category: tests
  problem: "`{command}` termina com código {code}. O log está em {log}."
  fix: "Corrija a causa no código e rode o comando até ele passar."
timed_out:
  category: tests
  problem: "`{command}` não terminou a tempo. O log está em {log}."
  fix: "Descubra o que trava ou fica esperando entrada."
no_tests:
  category: tests
  problem: "`{command}` não rodou nenhum teste. O log está em {log}."
  fix: "Restaure o que permite encontrar os testes, ou escreva os que ele procura."
gave_up:
  category: logic
  problem: "O último executor não conseguiu terminar: {summary}"
  fix: "Procure outro caminho, ou pergunte com `needs_input`."
missing:
  category: scope
  problem: "A tarefa deve criar {file}, e ele não existe."
  fix: "Crie o arquivo, ou explique em `not_created` por que a tarefa está certa sem ele."
empty:
  category: scope
  problem: "A tarefa foi dada como concluída, mas nenhum arquivo que o git acompanha ou acompanharia mudou."
  fix: "Faça a tarefa. Se ela não exige mudança, pergunte com `needs_input`."
weakened:
  category: tests
  problem: "Um teste foi enfraquecido sem justificativa ({kind}): {text}"
  fix: "Restaure o teste e corrija o código. Se o teste estava errado, ou a tarefa o aposenta, diga por quê ali mesmo, em um comentário `SUT_IS_CORRECT_BECAUSE:`."
unmet:
  category: acceptance_criteria
  problem: "O critério {id} não foi atendido{evidence}"
  fix: "Mude o código para atendê-lo."
broken:
  category: tests
  problem: "{test} falha por causa desta tarefa{evidence}"
  fix: "Mude o código para que ele passe."
no_summary:
  category: scope
  problem: "O plano não tem resumo, ou o resumo diz que ele está bloqueado."
  fix: "Termine o que falta do plano e depois escreva {file}."
