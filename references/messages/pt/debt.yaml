heading: "# Itens adiados"
fix: "Correção: {fix}"
