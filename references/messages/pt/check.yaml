missing_tool: "`{command}` não roda, porque falta instalar um programa de que ele precisa. O log está em {log}. Instale-o, ou indique outro comando com --test-command, e retome."
no_tests: "`{command}` não encontrou testes, então nada foi testado."
