argument: indicado no comando
asked: escolha do usuário
earlier: como na execução anterior
default: o padrão
