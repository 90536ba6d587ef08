# Added lines that keep a patch from passing without a gate. detect-secrets finds the secrets.

# Its detectors that go by a name or by randomness, and not by a known form.
guessing: [Secret Keyword, Base64 High Entropy String, Hex High Entropy String]
# Files full of hashes, in which only known forms count.
hash_files: ["*.lock", "*.lockb", "*.lockfile", "*.lock.*", "*-lock.*", npm-shrinkwrap.json, go.sum,
  go.work.sum, Package.resolved, Cartfile.resolved, verification-metadata.xml]
not_secrets: [Public IP (ipv4)]

# Security settings being turned off. Each is a regular expression, in any letter case.
settings:
  TLS or certificate check turned off:
    - '(?:\bverify|verify_?(?:ssl|tls|peer|host|certs?)|(?:ssl|tls)_?verify\w*|check_hostname|validate_certs|reject_?unauthorized|strict-?ssl)["'']?\]?\s*(?:=>|[=:,])\s*["'']?(?:false|0|no|off)\b'
    - '(?:insecure_?skip_?verify|skip[_-]?(?:tls|ssl)[_-]?verify|ssl_no_verify|TrustServerCertificate)["'']?\s*[=:]\s*["'']?(?:true|1)\b'
    - '\b(?:CERT_NONE|VERIFY_NONE|_create_unverified_context|NoopHostnameVerifier)\b|danger_?accept_?(?:invalid|any)|sslmode=disable'
    - '--(?:insecure|no-check-certificate)\b|\bcurl\b[^|;&]* -[a-z]*(?-i:k)|StrictHostKeyChecking[= ]+no'
  authentication turned off:
    - '(?:(?<![a-z])auth(?:entication|orization)?(?:[_.-]?(?:enabled|required))?|(?:require|enable)[_-]?(?:auth|login|mfa)\w*|login_required|verify_signature|security\.enabled)["'']?\s*[=:]\s*["'']?(?:false|0|no|off|none|disabled)\b(?<!(?-i:None))'
    - '(?:(?:disable|skip|bypass|no)[_-]?auth(?:entication|orization)?|(?:auth|login)[_-]?disabled|allow[_-]?anonymous)["'']?\s*[=:]\s*["'']?(?:true|1|yes|on)\b'
    - '\b(?:AllowAny|AllowAnonymous|permitAll)\b|skip_before_action +:auth|AUTH_METHOD\W+trust|disable row level security'
  CSRF protection turned off:
    - 'csrf_exempt|csrf\W{0,3}disable|skip_forgery_protection|skip_before_action +:verify_authenticity|IgnoreAntiforgery'
    - '(?:csrf|forgery)\w*(?:\.enabled)?["'']?\]?\s*[=:]\s*["'']?(?:false|0|off)\b'
  cookie or browser protection turned off:
    - '(?:cookie_secure|http_?only|\bsecure|secure_ssl_redirect|contentSecurityPolicy|webSecurity|contextIsolation|autoescape)["'']?\]?\s*[=:]\s*["'']?(?:false|0|off)\b'
  open to any origin or host:
    - '(?:allow(?:ed)?[_-]?(?:origins?|hosts)|\borigins?)["'']?\s*[=:,(]\s*\[?\s*["'']?\*(?![\w.*])|(?:allow_all_origins|origin_allow_all)\s*=\s*true'
