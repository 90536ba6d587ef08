# Files that usually hold secrets. While git does not track one, it enters no snapshot.
# A pattern is the end of a path, in any letter case, and `*` stays within one name.
patterns: [
  # Environments
  ".env*", "*.env", .dev.vars, ".dev.vars.*", .flaskenv, local.settings.json,
  # Keys and key stores
  "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
  "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", ".ssh/*", ".gnupg/*",
  # Logins of tools
  .netrc, _netrc, .npmrc, .pypirc, .pgpass, .my.cnf, .htpasswd, .git-credentials, .s3cfg, .boto,
  .vault-token, ".vault_pass*", .dockercfg, .docker/config.json, .kube/config, kubeconfig,
  "*.kubeconfig", key.properties, keystore.properties, auth.json,
  # Credentials of applications and clouds
  credentials, .credentials, "*credentials.json", credentials.yml, credentials.yaml,
  credentials.toml, credentials.csv, credentials.txt, "gha-creds-*.json", "client_secret*.json",
  "*service-account*.json", "*service_account*.json", "serviceaccountkey*.json",
  "*firebase-adminsdk*.json", .secrets, ".secrets/*", "*.secret", secrets.json, secrets.yml,
  secrets.yaml, secrets.toml, .secrets.toml, secrets.txt, "*.tfvars", "*.tfvars.json",
  "*.tfstate", "*.tfstate.backup"]
# Templates, public halves and source code that only look like the above.
except: ["*[._-]example", "*[._-]sample", "*[._-]template", "example.*", "sample.*", "template.*",
  "*.example.*", "*.sample.*", "*.template.*", "*.dist", "*.tpl", "*.tmpl", "*.defaults", "*.schema",
  "*.pub", "*.md", "*.d.ts", "id_*.py", "id_*.go", "id_*.rs", "id_*.js", "id_*.ts"]
