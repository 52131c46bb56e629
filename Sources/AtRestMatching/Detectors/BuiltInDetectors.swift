import AtRestModel

extension Detector {
  /// The most particular first: where several match the same bytes, the first is reported.
  public static let builtIn: [Detector] = formats + named + personal

  package static let passwordHashID = "password-hash"

  /// Filler for examples, so that no line of this file looks like a real credential to a secret scanner.
  static func filler(_ length: Int) -> String {
    String(String(repeating: "Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5", count: 8).prefix(length))
  }

  /// Secrets that are known by their own form.
  private static let formats: [Detector] = [
    Detector(
      id: "private-key", summary: "A private key", severity: .high, anchors: ["PRIVATE KEY"],
      pattern:
        #"-----BEGIN (?:RSA |EC |DSA |OPENSSH |PGP )?PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])*([A-Za-z0-9+/]{40,})"#,
      examples: ["-----BEGIN EC \("PRIVATE KEY")-----\n\(filler(64))"],
      counterexamples: [
        "-----BEGIN PUBLIC KEY-----\n\(filler(64))", "-----BEGIN ENCRYPTED PRIVATE KEY-----\n\(filler(64))",
        "text.hasPrefix(\"-----BEGIN PRIVATE KEY-----\")",
      ]),
    Detector(
      id: "jwt", summary: "A JSON Web Token, signed or encrypted", severity: .medium, anchors: ["eyJ"],
      // A signed one, an encrypted one, and a signed one whose claims are compressed.
      pattern: #"eyJ[\w-]{8,}+\.(?:eyJ[\w-]{6,}+\.[\w-]*+|[\w-]*+(?:\.[\w-]{8,}+){3}|[\w-]{16,}+\.[\w-]{40,}+)"#,
      check: .jwt,
      examples: [
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.\(filler(43))",
        "eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..\(filler(16)).\(filler(80)).\(filler(22))",
      ],
      counterexamples: ["eyJhbGciOiJIUzI1NiJ9", "eyJub3QiOiJqd3QifQ.eyJzdWIiOiIxIn0.\(filler(43))"]
    ).finding(.token),
    Detector(
      id: "aws-access-key", summary: "An AWS access key", severity: .high, anchors: ["AKIA", "ASIA"],
      // Every signed link names the key that signed it, which gives nothing away.
      pattern: #"\b(?<!AWSAccessKeyId=)(?:AKIA|ASIA)(?!\w{9}EXAMPLE)[A-Z2-7]{16}\b(?!(?:\\?/|%2F)\d{8})"#,
      check: .random,
      examples: ["AKIA\("XQ7LM2VT5RB4KW6Z")"],
      counterexamples: [
        "AKIA\("IOSFODNN7EXAMPLE")", "ASIAPACIFICREGIONONE",
        "X-Amz-Credential=AKIA\("XQ7LM2VT5RB4KW6Z")%2F20260105%2Fs3",
      ]),
    Detector(
      id: "azure-storage-key", summary: "An Azure storage account key", severity: .high, anchors: ["AccountKey="],
      pattern: #"AccountKey=([A-Za-z0-9+/]{86}==)"#, examples: ["AccountKey=\(filler(86))=="],
      counterexamples: ["AccountKey=<your key>"]),
    Detector(
      id: "google-oauth-secret", summary: "A Google OAuth token or client secret", severity: .medium,
      anchors: ["ya29.", "GOCSPX-", "1//0"], pattern: #"\b(?:ya29\.[\w.-]{40,}|GOCSPX-[\w-]{28}|1//0[\w-]{40,})"#,
      examples: ["ya29.\(filler(60))", "1//0\(filler(60))"], counterexamples: ["AIza\(filler(35))", "ya29.short"]),
    Detector(
      id: "payment-key", summary: "A secret key of Stripe, Square or Braintree", severity: .high,
      anchors: ["k_live_", "sq0csp-", "sq0atp-", "access_token$production"],
      pattern: #"\b(?:[sr]k_live_\w{20,}|sq0(?:csp|atp)-[\w-]{22,}|access_token\$production\$\w{16}\$\w{32})"#,
      examples: ["sk_live_\(filler(24))", "sq0atp-\(filler(22))"],
      counterexamples: ["pk_live_\(filler(24))", "sk_test_\(filler(24))"]),
    Detector(
      id: "service-token", summary: "A token of GitHub, GitLab, Slack, OpenAI or Anthropic", severity: .high,
      anchors: ["ghp_", "gho_", "ghu_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk-proj-", "sk-ant-"],
      pattern:
        #"\b(?:gh[pous]_[A-Za-z0-9]{36}|github_pat_\w{60,}|glpat-[\w-]{20,}|xox[bp]-[\w-]{24,}|sk-(?:proj|ant)-[\w-]{40,})"#,
      check: .random, examples: ["ghp_\(filler(36))", "xoxb-\(filler(40))"],
      counterexamples: ["ghp_\(String(repeating: "x", count: 36))"]),
    Detector(
      id: "slack-webhook", summary: "The secret URL of a Slack webhook", severity: .medium,
      anchors: ["hooks.slack.com"], pattern: #"hooks\.slack\.com/services/T\w+/B\w+/([A-Za-z0-9]{20,})"#,
      check: .random,
      examples: ["https://hooks.slack.com/services/T01/B02/\(filler(24))"],
      counterexamples: ["https://hooks.slack.com/services/T00/B00/\(String(repeating: "X", count: 24))"]),
    Detector(
      id: "url-password", summary: "A password in a URL", severity: .high,
      anchors: [
        "postgres://", "postgresql://", "mysql://", "mongodb://", "mongodb+srv://", "redis://", "amqp://", "ftp://",
      ],
      pattern: #"\w://[\w.%-]*:(?![$<{*]|pass(?:word)?@)([^\s/@"']{6,})@[\w.-]{3,}"#,
      examples: ["postgres://app:\(filler(12))@db.example.com"],
      counterexamples: ["postgres://user:password@localhost", "redis://cache.example.com:6379"]),
    Detector(
      id: "authorization-header", summary: "The credentials of an Authorization header", severity: .medium,
      anchors: ["Bearer ", "Authorization"],
      pattern:
        #"(?i)\b(?:Bearer (?:Optional\(")?|Authorization["']? ?[:=] ?(?:Optional\()?["']?(?:[a-z][\w-]* (?:\w*(?:token|auth|key)="?)?)?)"#
        + #"(?!\w+=[^=\s])([\w.~+/|:!*$%@=-]{16,})(?<![.:])(?![\w(])"#,
      keys: #"(?:^|_)auth(?:oriz|entic)ation$"#,
      // Of a scheme with parameters, the one that signs in. OAuth 1's consumer key and Imgur's Client-ID are public.
      value:
        #"(?i)^(?!Client-ID )(?:[\w.-]+ +)?(?|(?:.*[, &])?(?!oauth_consumer)\w*(?:token|auth|key|secret|ticket|session|sig) ?= ?"?([^\s",&=][^\s",&]{11,})"#
        + #"|([!#-\[\]-~]{12,})$)"#,
      examples: [
        "Bearer \(filler(40))", Example("Authorization", "Basic \(filler(16))"), "Bearer 1042|\(filler(40))",
        Example("Authorization", "Harbour auth=\(filler(32))"), #"["Authorization": "Token \#(filler(40))"]"#,
        Example("Authorization", #"OAuth oauth_consumer_key="a", oauth_token="\#(filler(32))", oauth_version="1.0""#),
      ],
      counterexamples: [
        "Bearer", "Bearer authentication-is-required", Example("authorization", "notDetermined"),
        Example("locationAuthorization", "authorizedWhenInUse"), Example("Authorization", "Client-ID \(filler(15))"),
        Example("Authorization", #"OAuth oauth_consumer_key="\#(filler(32))", oauth_nonce="\#(filler(32))""#),
        "Authorization: getAuthorizationHeader2(e)",
      ]
    ).finding(.token),
    Detector(
      id: passwordHashID, summary: "A salted hash of a password or PIN, known by its form", severity: .medium,
      anchors: ["$2a$", "$2b$", "$2y$", "$argon2", "$scrypt$", "scrypt:", "scrypt$", "pbkdf2"],
      // bcrypt; the strings of PHC and passlib; those of Django and Werkzeug.
      pattern: #"\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}|"#
        + #"(?:\$(?:argon2(?:id|i|d)|scrypt|pbkdf2(?:-sha\d+)?)|\b(?:pbkdf2[_:]sha\d+|scrypt)(?::\d+){0,3})"#
        + #"(?:\$[\w.+/=,-]{1,128}){1,4}\$[\w.+/-]{22,}={0,2}"#,
      check: .random,
      examples: [
        "$2b$12$\(filler(53))", "$argon2id$v=19$m=65536,t=3,p=4$\(filler(22))$\(filler(43))",
        "$scrypt$ln=16,r=8,p=1$\(filler(22))$\(filler(43))", "scrypt:32768:8:1$\(filler(16))$\(filler(128))",
        "pbkdf2_sha256$600000$\(filler(22))$\(filler(43))=", "$pbkdf2-sha512$25000$\(filler(22))$\(filler(86))",
        "pbkdf2:sha256:600000$\(filler(16))$\(filler(64))",
      ],
      counterexamples: [
        "$2b$12$\(filler(22))", "$2a$10$\(String(repeating: "x", count: 53))", "$argon2id$v=19$m=65536,t=3,p=4",
        "pbkdf2_sha256$%d$%@$%@", "crypto.pbkdf2(password, salt, 10000)",
      ]),
    Detector(
      id: "card-number", summary: "A payment card number", severity: .high, anchors: ["card"],
      pattern: #"(?i)card(?:[ _]?n(?:umber|o))?["' :=#]{1,6}(\d(?:[ -]?\d){13,18})(?![\d.])"#,
      keys: #"card(?:_?n(?:umber|um|o))?$|(?:^z?|_)(?:pan|cc|cc_?num(?:ber)?|number)$"#,
      value: #"^\d(?:[ -]?\d){13,18}$"#,
      check: .card, examples: [Example("cardNumber", "4111117305928467"), "paid by card 4111 1173 0592 8467 today"],
      counterexamples: [
        Example("cardNumber", "4111117305928468"), Example("updatedAt", "4111117305928467"),
        Example("cardNumber", "1767607200000002"), Example("cardNumber", "**** **** **** 8460"),
      ]),
    Detector(
      id: "iban", summary: "A bank account number (IBAN)", severity: .medium, anchors: ["iban"],
      pattern: #"(?:^|(?i:iban)["' :=]{1,6})([A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)(?!\w|-)"#,
      check: .iban,
      examples: ["GB82WEST12345698765432", "IBAN: GB82 WEST 1234 5698 7654 32"],
      counterexamples: ["GB83WEST12345698765432"]
    ).with(.startsWithCountryAndDigits),
    Detector(
      id: "firebase-database", summary: "A Firebase database, whose access rules are worth checking", severity: .info,
      category: .lead, anchors: [".firebaseio.com", ".firebasedatabase.app"],
      pattern: #"https://[a-z0-9.-]+\.(?:firebaseio\.com|firebasedatabase\.app)"#,
      examples: ["https://ledger-default-rtdb.firebaseio.com"], counterexamples: ["https://%@.firebaseio.com"]),
  ]
}
