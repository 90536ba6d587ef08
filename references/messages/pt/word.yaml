and: e
unknown: sem registro
none: nenhum
default: padrão
inherit: o da sessão
user: usuário
caller: orquestrador
thousands: "."
running: em andamento
paused: em pausa
blocked: bloqueada
completed: concluída
interrupted: interrompida
unfinished: inacabada
not started: não iniciada
unreadable: ilegível
waiting: aguardando
build: implementação
inspect: inspeção
check: teste
checks: testes
review: revisão
verify: verificação
done: concluída
aside: deixada de lado
overridden: aceita sem aprovação
unstaged: fora do stage
passed: passou
rejected: rejeitou
failed: falhou
flaky: instável
timed out: estourou o tempo
never ran: não rodou
under way: em andamento
needs input: fez uma pergunta
lost: agente perdido
malformed: relatório ilegível
limit: limite de uso
unused: não usado
withdrawn: cancelado
critical: crítico
high: alto
medium: médio
low: baixo
complete: concluída
deferred: adiada
unplanned: sem planos
planned: planejada
executing: em execução
unverified: não verificada
gaps found: com lacunas
human needed: aguarda conferência
padrao novo: padrão novo
candidato adr: decisão de arquitetura
service complexo: serviço complexo
service externo: serviço externo
service simples: serviço simples
config isolada: configuração
constantes isoladas: constantes
crud handler: handler de CRUD
refactor cross module: refatoração entre módulos
