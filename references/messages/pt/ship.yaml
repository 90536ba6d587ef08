running:
  - running
  - "a execução ainda está em andamento"
  - "Espere que termine, ou pause-a."
unfinished:
  - unfinished
  - "a execução não está concluída"
  - "Retome-a, ou indique as tarefas que entram no commit. Estas foram aprovadas: {passed}."
not_passed:
  - not_passed
  - "falta a aprovação dos gates aqui para {tasks}"
  - "Retome a execução. Uma tarefa só entra em um commit junto com aquelas cujas mudanças se misturam às dela."
cleaned:
  - no_change
  - "`msd-tools clean` apagou os snapshots de {tasks}"
  - "A mudança continua no stage. Faça o commit com o git."
overlap:
  - conflict
  - "a mudança de {tasks} em {files} depende de linhas que estão sem commit"
  - "Se são de outra tarefa, indique essa tarefa também. Se são suas, faça commit delas antes, ou faça o commit desses arquivos com o git."
nothing:
  - nothing_to_commit
  - "tudo o que foi aprovado já tem commit"
  - "Faça o push da branch."
no_message:
  - no_message
  - "não há mensagem para {ids}"
  - "Passe -m ID MENSAGEM para cada commit que `msd-tools git commits` lista."
unmerged:
  - unmerged
  - "o índice tem conflitos não resolvidos em {files}"
  - "Resolva-os e rode o mesmo comando de novo."
refused:
  - commit_refused
  - "o git recusou o commit {id}: {output}"
  - "Os commits anteriores ficam, e o resto continua no stage. Corrija a causa e rode o mesmo comando de novo."
