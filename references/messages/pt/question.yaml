executor:
  text: "Qual agente deve implementar as tarefas? Este projeto tem: {names}."
  options: {default: "Padrão (um agente genérico)"}
  recommended: default
  free_text: true
checks:
  text: "Quais comandos testam este projeto? Eles rodam depois de cada tarefa."
  options: {none: "Nenhum: o QA roda o que puder"}
  recommended: c1
  free_text: true
setup:
  text: "Estes planos precisam de algo que só você pode configurar. {steps}"
  options: {go: "Continuar: já está feito, ou pode esperar", stop: "Parar, para eu configurar"}
  recommended: go
  stopped: "Aguardando a sua configuração: {steps}"
ticked:
  text: "O roadmap marca {task} como feito, mas não há resumo. Ele foi implementado?"
  options: {verify: "Verificar o que existe", build: "Implementar"}
  recommended: verify
executor_question:
  text: "O executor de {task} pergunta: {question}"
  options: {decide: "Deixar que ele siga a leitura mais segura e diga qual foi", stop: "Parar a execução"}
  recommended: decide
  free_text: true
  stopped: "{task} aguarda a sua resposta: {question}"
human_verify:
  text: "{task} pede que você confira isto: {question}"
  options:
    approve: "Conferi, e está certo"
    defer: "Continuar; confiro no final"
    stop: "Parar a execução"
  recommended: defer
  free_text: true
  stopped: "{task} aguarda que você confira: {question}"
human_action:
  text: "{task} precisa que você faça isto: {question}"
  options: {done: "Já fiz", stop: "Parar a execução"}
  recommended: stop
  free_text: true
  stopped: "{task} aguarda que você faça isto: {question}"
blocked:
  text: "{task} está bloqueada depois de {attempts} rejeições. Ainda em aberto: {findings} {account}"
  options:
    more: "Dar mais tentativas (acrescente a sua orientação)"
    accept: "Aceitar como está (fica registrado como exceção)"
    aside: "Deixar de lado e seguir com o resto"
    stop: "Parar a execução"
  recommended: aside
  free_text: true
  stopped: "{task} está bloqueada. Ainda em aberto: {findings}"
interrupted:
  text: "{task} foi interrompida. O que mudou desde o início dela: {files}. Como continuar?"
  options:
    gates: "Ir para os gates com o que já existe"
    restart: "Recomeçar (um snapshot guarda o que for removido)"
    manual: "Parar; eu resolvo à mão"
  recommended: gates
  stopped: "{task} ficou para você resolver. Defina o status dela, ou retome para receber a pergunta de novo."
whose_files:
  text: "Estes arquivos também mudaram, e {task} não os declara: {files}. Quais são da tarefa? Você pode digitar os nomes, separados por vírgula."
  options: {declared: "Nenhum: são meus", all: "Todos são da tarefa"}
  recommended: declared
  free_text: true
delete_files:
  text: "Recomeçando {task}: apagar os arquivos que ela criou? {files}"
  options: {keep: "Manter", delete: "Apagar (um snapshot os guarda)"}
  recommended: keep
interrupted_fix:
  text: "Uma correção de {task} foi interrompida, e há outras tarefas feitas sobre ela. O que mudou desde o início da correção: {files}. Como continuar?"
  options:
    gates: "Ir para os gates com o que já existe"
    manual: "Parar; eu resolvo à mão"
  recommended: gates
  stopped: "{task} ficou para você resolver. Defina o status dela, ou retome para receber a pergunta de novo."
unseen_files:
  text: "O plano cita {files}, que o git ignora ou que pode conter segredos. Uma mudança ali não é revisada nem vai para o stage."
  options: &unseen
    go: "Continuar mesmo assim"
    stop: "Parar, para eu mudar o .gitignore ou o plano"
  recommended: go
  stopped: &unseen_stopped "O plano altera {files}, que o git não enxerga. Mude o .gitignore ou o plano e retome."
unseen_code:
  text: "O plano altera {files}, que o git ignora. Esse trabalho não seria revisado nem iria para o stage."
  options: *unseen
  recommended: stop
  stopped: *unseen_stopped
unclaimed_files:
  text: "Estes arquivos mudaram enquanto um executor trabalhava, e ele não disse se foi ele: {files}. Quais fazem parte do trabalho do plano? Você pode digitar os nomes, separados por vírgula."
  options: {mine: "Nenhum: deixar fora do stage", all: "Todos: revisar e pôr no stage"}
  recommended: mine
  free_text: true
gone:
  text: "O trabalho de {tasks} foi aprovado, mas não está mais em {files}. Foi para o stash, ou foi revertido?"
  options: {accept: "Retirei de propósito", stop: "Parar, para eu colocar de volta"}
  recommended: stop
  stopped: "O trabalho de {tasks} não está mais em {files}. Coloque-o de volta (talvez com `git stash pop`), ou volte o status da tarefa para refazê-la, e retome."
baseline:
  text: "Todas as tarefas estão concluídas, mas {commands} já falhava antes desta execução e continua falhando. O log está em {log}."
  options: {accept: "Aceitar essas falhas anteriores", stop: "Parar, para eu olhar"}
  recommended: stop
  stopped: "Todas as tarefas estão concluídas, mas {commands} já falhava antes desta execução e continua falhando. O log está em {log}."
human_checks:
  text: "Agora só falta você conferir: {checks} Se algo falhar, escreva o que viu."
  options: {confirm: "Conferi, e está tudo certo", stop: "Mais tarde"}
  recommended: stop
  free_text: true
  stopped: "A fase fica como human_needed até você conferir: {checks}"
takeover:
  text: "Outra sessão do Claude Code está executando {plan} nesta árvore de trabalho. Tickets abertos dela: {tickets}."
  options: &takeover
    leave: "Deixar com aquela sessão"
    take: "Assumir, anulando os tickets dela"
  recommended: leave
takeover_unsure:
  text: "Outra sessão estava executando {plan} nesta árvore de trabalho, e talvez ainda esteja. Tickets abertos dela: {tickets}."
  options: *takeover
  recommended: take
