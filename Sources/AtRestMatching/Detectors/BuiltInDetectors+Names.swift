import AtRestModel

extension Detector {
  /// Not the name of a flag, a label or a setting.
  private static let notAFlag =
    #"^(?!(?:.*_)?(?:has|is|show|hide|use|should|needs|requires?|enable|allow|remember|forgot|reset|change|enter|"#
    + #"invalid|wrong|label|title|hint|placeholder|error|encrypted|hashed)_).*"#

  /// One key in 64 starts with a slash when it is written in base64, and is no path for that.
  private static let path = #"/(?:[A-Z]?[a-z]{2,}/|v\d/|(?![A-Za-z0-9+/]{21,}={0,2}$))"#

  /// Not a UUID, a date, a URL, a path, a template or a piece of code.
  private static let notAnIdentifier =
    #"(?![0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$|\d{4}-\d\d-\d\d|\w+://|\#(path)|[{<\[(]|\$\{|%[@sd]|"#
    + #"[A-Za-z_$][\w$]{0,15}(?:\.[A-Za-z_$]+)+$|[A-Za-z_$]{1,2}\.[A-Za-z_$]{4,}\d{1,2}$|"#
    + #"[a-z]+(?:\.[a-z]+)+\.\d{1,4}$|[\w$.]+\()"#

  /// Not words joined by underscores or hyphens, as a constant is.
  private static let notAConstant = #"(?!_*[a-z]{2,}(?:[_-]+[a-z]{2,}){2}[_-])"#

  /// A cookie is judged as one, whatever it is called.
  private static let notACookie = "(?!^cookie_)"

  /// Whatever a server may put in a token, which is anything but spaces, quotes and brackets.
  private static let tokenText = #"[\w.~+/:|%!*$@#^&=,-]"#

  private static let phrase = "ladder orbit velvet canyon fabric island magnet kitten effort carbon jungle harbor"

  /// Secrets that are known by the name that they are stored under. Core Data writes `ZACCESSTOKEN`, so words may join.
  static let named: [Detector] = [
    Detector(
      id: "password", summary: "A value stored as a password", severity: .high,
      anchors: ["password", "passwd", "passphrase"],
      keys: notAFlag + #"(?:pass_?word|passwd|pass_?phrase|(?<![^_])pwd?)(?:_key)?$"#,
      // A label is one word or several; a password has a digit, a symbol or a capital inside, or is in even groups.
      value: "^" + notAnIdentifier
        + #"(?!.*(?i:passw)[A-Za-z_]*$)(?=.*(?:\d|[!-,/;-@^~].|[a-z]_?[A-Z]|[A-Z]{2}[a-z]|^(?:[a-z]{4}-){3}[a-z]{4}$))(?!(.)\1+$)[!-~]{6,128}$"#,
      examples: [
        Example("userPassword", filler(10)), Example("ZPASSWORD", "hunter-22"), Example("pwd", "Summer_Rain"),
        Example("imapPassword", "wqzt-bnxe-hrka-mvpd"),
        "login?password=\(filler(10))&x=1",
      ],
      counterexamples: [
        Example("password", ""), Example("password", "Passwort"), Example("password", "Enter your password"),
        Example("password", "********"), Example("passwordMinLength", "12345678"), Example("hasPassword", filler(10)),
        Example("login.password.placeholder", filler(10)), Example("password", "newPassword"), "password:e.password,",
        "t.password==`string`&&",
        #""password":"Contrase\u00f1a""#,
      ]
    ).finding(.password),
    Detector(
      id: "passphrase", summary: "Words stored as a passphrase or a wallet's recovery phrase", severity: .high,
      keys: notAFlag + #"(?:mnemonic|password|(?:pass|seed|recovery|secret|backup)_?(?:phrase|words))$"#,
      value: #"^(?!.*(?:phrase|mnemonic|pass|\b(?:your|the|is|be|at|to|de)\b))[a-z]{2,}(?: [a-z]{2,}){3,23}$"#,
      examples: [
        Example("mnemonic", "ladder orbit velvet canyon"), Example("masterPassword", "ladder orbit velvet canyon"),
      ],
      counterexamples: [
        Example("passphrase", "enter your secret words here"), Example("seedPhrase", "Write it down now"),
        Example("password", "must be eight characters long"),
      ]),
    Detector(
      id: "recovery-phrase", summary: "A wallet's recovery phrase, under any name", severity: .high,
      anchors: ["mnemonic", "phrase"],
      pattern: #"(?:^"?|(?i:mnemonic|phrase)(?:\W{1,3}Optional)?\W{1,4})([a-z]{3,8}+(?: [a-z]{3,8}+){11,24}+)\b"#,
      examples: [Example(nil, phrase), "restored, mnemonic: \(phrase) ok"],
      counterexamples: [
        "write these twelve words down and keep them away from any other person",
        Example(nil, String(repeating: "abandon ", count: 11) + "about"), "\(phrase) winter",
      ]
    ).with(.smallWords).finding(.recoveryPhrase),
    Detector(
      id: "pin", summary: "A value stored as a PIN or a card's security code", severity: .high,
      keys: notAFlag + #"(?:(?:^z?|_)(?:m?pin|cvv|cvc)|pin_?code|pass_?code)$"#, value: #"^\d{4,8}$|^(?!000)\d{3}$"#,
      examples: [Example("userPIN", "482719"), Example("ZPINCODE", "4827")],
      counterexamples: [
        Example("pin", "1"), Example("pinLength", "4827"), Example("spin", "4827"), Example("pin", "true"),
      ]),
    Detector(
      id: "session-cookie", summary: "A session cookie", severity: .medium,
      anchors: ["sessid=", "sessionid=", "connect.sid="],
      pattern: #"(?i)\b(?:jsessionid|phpsessid|asp\.net_sessionid|connect\.sid)=([\w.%+/:!-]{16,})"#,
      examples: ["Cookie: JSESSIONID=\(filler(32))"],
      counterexamples: ["Cookie: theme=dark; _ga=GA1.2.\(filler(20))", Example("sessionId", filler(32))]
    ).finding(.cookie),
    Detector(
      id: "token", summary: "A value stored as an access, refresh or session token", severity: .medium,
      anchors: ["token", "session_key", "sessionkey", "auth_key", "authkey"],
      // These kinds of token mark a place or a device, and grant nothing.
      keys: notACookie + "(?:" + notAFlag
        + #"(?:(?<!page|next|sync|push|apns|csrf|xsrf)(?<!page_|next_|sync_|push_|apns_|csrf_|xsrf_|voip_)(?<!fcm|gcm)(?<!fcm_|gcm_|vo_ip_|voip)"#
        + #"(?<!device|change|resume|client|public)(?<!device_|change_|resume_|client_|public_|cursor_)(?<!history|history_|ubiquity_identity_|continuation_|pagination_)"#
        + #"token(?:_?(?:key|string|value|v))?$"#
        + #"|(?:access|refresh|auth)_?token_(?!.*(?:id|hash|digest|type|ur[il]|name|expir|time|date))"#
        + #"|(?<![^_])z?(?:auth|bearer|jwt|(?:auth|session|access)_?key)$)|remember_(?:me_)?token$)"#,
      value: "^" + notAnIdentifier + notAConstant + #"(?!0x[0-9A-Fa-f]{40}$)(?:[Bb]earer )?("# + tokenText + "{10,})$",
      examples: [
        Example("refresh_token", filler(40)), Example("ZACCESSTOKEN", filler(40)), "/me?access_token=\(filler(32))",
        Example("refresh_token", "k3wq7zmx2bvh"), Example("kAuthTokenKey", "M.C507_BAY.-C\(filler(20))!x*$"),
        Example("sessionToken", "v=1.exp=1767607200.sig=\(filler(40))"), Example("accessToken", "\"\(filler(40))\""),
        "Session(accessToken: Optional(\"\(filler(40))\"), userId: 4)", Example("remember_me_token", filler(40)),
      ],
      counterexamples: [
        Example("hasToken", filler(40)), Example("token_type", "Bearer"),
        Example("tokenExpiry", "2026-01-05T10:00:00Z"), Example("access_token_hash", filler(40)),
        Example("nextPageToken", filler(40)), Example("deviceToken", filler(64)), Example("kVoIPToken", filler(64)),
        Example("etag", filler(40)),
        Example("token", "5B0E7C52-6E1F-4A57-9D0B-3C1A2F4E8D77"), Example("token", "NSPersistentHistoryToken"),
        Example("emptyToken", "__no__such__entry__9f2c_41aa__"), Example("token", "color.primary.500"),
        Example("token", "0x\(String(repeating: "7a3f9c21e5", count: 4))"),
        Example("ubiquityIdentityToken", filler(28)), Example("accessToken", "com.example.harbour.accessToken.v2"),
        Example("auth", "aws.auth#sigv4"), Example("id_token", String(repeating: "A", count: 26)),
      ]
    ).finding(.token),
    Detector(
      id: "uuid-token", summary: "A UUID stored as an access or refresh token", severity: .medium,
      keys: notACookie + notAFlag + #"(?:(?:access|refresh|auth|bearer)_?token|^x_(?:.*_)?(?:token|auth))$"#,
      value: #"^[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$"#, check: .random,
      examples: ["refresh_token", "X-Session-Token"].map { Example($0, "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77") },
      counterexamples: [
        Example("installToken", "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77"),
        Example("accessToken", "00000000-0000-0000-0000-000000000000"),
      ]
    ).finding(.token),
    Detector(
      id: "secret", summary: "A value stored as a secret or a private or encryption key", severity: .high,
      anchors: [
        "secret", "api_key", "apikey", "api-key", "encryption_key", "encryptionkey", "private_key", "privatekey",
        "sharedkey",
      ],
      keys: notACookie + "(?!^(?:.*_)?z?pub(?:lic)?_)" + notAFlag
        + #"(?:secret|(?:secret|secret_?access|private|crypt(?:ion|o)?|cipher|sym(?:metric)?|shared|recovery|signing|master|api|subscription|"#
        + #"(?<![^_])z?(?:aes|hmac|db|database|realm))_?key|(?:(?<![^_])ed|key|wallet|master|private)_?seed)(?:_data)?$"#,
      // Google's API keys and publishable keys are public by design.
      value: "^" + notAnIdentifier + notAConstant + #"(?!AIza|pk[_.]|pub[_-])[\w.~+/:!@#$%^&*-]{12,}=*$"#,
      examples: [
        Example("client_secret", filler(32)), Example("awsSecretAccessKey", filler(40)), Example("dbKey", filler(43)),
      ],
      counterexamples: [
        Example("API_KEY", "AIza\(filler(35))"), Example("apiKey", "pk_live_\(filler(24))"),
        Example("publicKey", filler(44)), Example("serverPublicSigningKey", filler(44)),
        Example("isSecret", filler(32)), Example("secret", "this-is-a-label"), "{secret:n.clientSecret2}",
        "arn:vault:1:secret:\(filler(16))",
      ]
    ).finding(.key),
  ]

  static let personal: [Detector] = [
    Detector(
      id: "email-address", summary: "E-mail addresses", severity: .info, category: .personal,
      pattern:
        #"(?<![\w.%+:/-])(?!git@)\w[\w.%+-]{0,63}+@(?!\d(?:\.\d)?x[.~-]|(?:com|org|net)\.\w+\.)"#
        // Bytes that only happen to be printable, such as pixels, keep to no case.
        + #"(?:(?:[A-Za-z0-9][a-z0-9-]*+\.){1,5}[a-z]{2,}|(?:[A-Z0-9-]++\.){1,5}[A-Z]{2,}|(?:[A-Za-z0-9-]++\.){1,5}(?i:com|org|net|edu|gov))"#
        + #"\b(?<!png|jpg|jpeg|gif|svg|webp|ktx|\.js|css)(?!:[a-z~][\w-]*/)"#,
      examples: ["write to ann@example.org.", "Ann.Lee@ExampleBank.com"],
      counterexamples: [
        "logo@2x.png", "en_GB@sw=QWERTY", "react@18.2.0", "git@example.com:harbour/app.git", "session@com.example.auth",
        "KJ@aB.kQ",
      ]
    ).with(.holdsAtSign).finding(.address),
    Detector(
      id: "push-token", summary: "Push notification tokens", severity: .info, category: .personal,
      keys: #"(?:push|apns?|fcm|gcm|vo_?ip|notifications?|device)_?token(?:_?(?:key|string))?$"#,
      value: #"^(?:[0-9A-Fa-f]{64,200}|[\w-]*:?APA91[\w-]{60,}|[\w+/]{43}=)$"#,
      examples: [Example("pushToken", String(repeating: "9f3c07be41d2a865", count: 4))],
      counterexamples: [Example("pushToken", "notRegistered")]
    ).finding(.pushToken),
    Detector(
      id: "phone-number", summary: "Phone numbers", severity: .info, category: .personal,
      keys: notAFlag + #"(?:phone|mobile|msisdn)(?:_?n(?:umber|um|o))?$"#,
      value: #"^\+?\(?\d(?:[ ().-]{0,2}\d){7,14}$"#,
      examples: [Example("phoneNumber", "+44 7700 900461")],
      counterexamples: [Example("phone", "iPhone15,2"), Example("isMobile", "1")]),
    Detector(
      id: "location", summary: "Coordinates", severity: .info, category: .personal, keys: #"latitude$|(?:^z?|_)lat$"#,
      value: #"^-?(?:\d|[1-8]\d)\.\d{3,}$"#, examples: [Example("ZLATITUDE", "51.50722")],
      counterexamples: [Example("lat", "0"), Example("flat", "51.50722")]),
  ]
}
