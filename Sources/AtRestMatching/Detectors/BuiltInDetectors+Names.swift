import AtRestModel

extension Detector {
  /// Not the name of a flag, a label or a setting.
  private static let notAFlag =
    #"^(?!(?:.*_)?(?:has|is|show|hide|use|should|needs|requires?|enable|allow|remember|forgot|reset|change|enter|"#
    + #"invalid|wrong|label|title|hint|placeholder|error|encrypted|hashed)_).*"#

  /// Not a UUID, a date, a URL, a path, a template or a piece of code.
  private static let notAnIdentifier =
    #"(?![0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$|\d{4}-\d\d-\d\d|\w+://|[/{<\[(]|\$\{|%[@sd]|"#
    + #"[A-Za-z_$][\w$]{0,15}(?:\.[A-Za-z_$]+)+$|[A-Za-z_$]{1,2}\.[A-Za-z_$]{4,}\d{1,2}$|"#
    + #"[a-z]+(?:\.[a-z]+)+\.\d{1,4}$|[\w$.]+\()"#

  /// Not words joined by underscores or hyphens, as a constant is.
  private static let notAConstant = #"(?!_*[a-z]{2,}(?:[_-]+[a-z]{2,}){2}[_-])"#

  /// Secrets that are known by the name that they are stored under. Core Data writes `ZACCESSTOKEN`, so words may join.
  static let named: [Detector] = [
    Detector(
      id: "password", summary: "A value stored as a password", severity: .high,
      anchors: ["password", "passwd", "passphrase"],
      keys: notAFlag + #"(?:pass_?word|passwd|pass_?phrase|(?<![^_])pwd?)$"#,
      // A label is one word or several; a password has a digit, a symbol or a capital inside.
      value: "^" + notAnIdentifier
        + #"(?!.*(?i:passw)[A-Za-z_]*$)(?=.*(?:\d|[!-,/;-@^~].|[a-z]_?[A-Z]|[A-Z]{2}[a-z]))(?!(.)\1+$)[!-~]{6,128}$"#,
      examples: [
        Example("userPassword", filler(10)), Example("ZPASSWORD", "hunter-22"), Example("pwd", "Summer_Rain"),
        "login?password=\(filler(10))&x=1",
      ],
      counterexamples: [
        Example("password", ""), Example("password", "Passwort"), Example("password", "Enter your password"),
        Example("password", "********"), Example("passwordMinLength", "12345678"), Example("hasPassword", filler(10)),
        Example("login.password.placeholder", filler(10)), Example("password", "newPassword"), "password:e.password,",
        #""password":"Contrase\u00f1a""#,
      ]),
    Detector(
      id: "passphrase", summary: "Words stored as a passphrase or a wallet's recovery phrase", severity: .high,
      keys: notAFlag + #"(?:mnemonic|(?:pass|seed|recovery|secret|backup)_?(?:phrase|words))$"#,
      value: #"^(?!.*(?:phrase|mnemonic|\byour\b))[a-z]{2,}(?: [a-z]{2,}){3,23}$"#,
      examples: [
        Example("mnemonic", "ladder orbit velvet canyon"), Example("passPhrase", "ladder orbit velvet canyon"),
      ],
      counterexamples: [
        Example("passphrase", "enter your secret words here"), Example("seedPhrase", "Write it down now"),
      ]),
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
      keys: #"^(?:set_)?cookie$|^cookie_.*(?:sid|sess(?:ion)?(?:_?id)?|auth|login)$"#,
      value:
        #"(?i)(?:^|(?:sid|sess(?:ion)?(?:_?id)?|auth|(?<!srf)[_-]?token)=)(?<!srf[_-]token=)([\w.%+/:|-]{16,}=*)(?:;|$)"#,
      check: .random,
      examples: ["Cookie: JSESSIONID=\(filler(32))", Example("Set-Cookie", "app_session=\(filler(32)); Secure")],
      counterexamples: [
        Example("Cookie", "theme=dark; _ga=GA1.2.\(filler(20))"), Example("Cookie", "XSRF-TOKEN=\(filler(32))"),
        Example("sessionId", filler(32)),
      ]),
    Detector(
      id: "token", summary: "A value stored as an access, refresh or session token", severity: .medium,
      anchors: ["token"],
      // These kinds of token mark a place or a device, and grant nothing.
      keys: notAFlag
        + #"(?<!page|next|sync|push|apns|csrf|xsrf)(?<!page_|next_|sync_|push_|apns_|csrf_|xsrf_|voip_)(?<!fcm|gcm)(?<!fcm_|gcm_)"#
        + #"(?<!device|change|resume|client|public)(?<!device_|change_|resume_|client_|public_|cursor_)(?<!history|history_|ubiquity_identity_|continuation_|pagination_)token$"#,
      value: "^" + notAnIdentifier + notAConstant + #"(?!0x[0-9A-Fa-f]{40}$)[\w.~+/:|%-]{16,}=*$"#, check: .random,
      examples: [
        Example("refresh_token", filler(40)), Example("ZACCESSTOKEN", filler(40)), "/me?access_token=\(filler(32))",
      ],
      counterexamples: [
        Example("hasToken", filler(40)), Example("token_type", "Bearer"),
        Example("tokenExpiry", "2026-01-05T10:00:00Z"),
        Example("nextPageToken", filler(40)), Example("deviceToken", filler(64)), Example("etag", filler(40)),
        Example("token", "5B0E7C52-6E1F-4A57-9D0B-3C1A2F4E8D77"), Example("token", "NSPersistentHistoryToken"),
        Example("emptyToken", "__no__such__entry__9f2c_41aa__"), Example("token", "color.primary.500"),
        Example("token", "0x\(String(repeating: "7a3f9c21e5", count: 4))"),
        Example("ubiquityIdentityToken", filler(28)),
      ]),
    Detector(
      id: "uuid-token", summary: "A UUID stored as an access or refresh token", severity: .medium,
      keys: notAFlag + #"(?:access|refresh|auth|bearer)_?token$"#,
      value: #"^[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$"#, check: .random,
      examples: [Example("refresh_token", "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77")],
      counterexamples: [
        Example("installToken", "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77"),
        Example("accessToken", "00000000-0000-0000-0000-000000000000"),
      ]),
    Detector(
      id: "secret", summary: "A value stored as a secret or a private or encryption key", severity: .high,
      anchors: ["secret", "api_key", "apikey"],
      keys: notAFlag + #"(?:secret|(?:secret|secret_?access|private|encryption|signing|master|api)_?key)$"#,
      // Google's API keys and publishable keys are public by design.
      value: "^" + notAnIdentifier + notAConstant + #"(?!AIza|pk[_.]|pub[_-])[\w.~+/:!@#$%^&*-]{12,}=*$"#,
      check: .random,
      examples: [Example("client_secret", filler(32)), Example("awsSecretAccessKey", filler(40))],
      counterexamples: [
        Example("API_KEY", "AIza\(filler(35))"), Example("apiKey", "pk_live_\(filler(24))"),
        Example("publicKey", filler(44)),
        Example("isSecret", filler(32)), Example("secret", "this-is-a-label"), "{secret:n.clientSecret2}",
      ]),
  ]

  static let personal: [Detector] = [
    Detector(
      id: "email-address", summary: "E-mail addresses", severity: .info, category: .personal,
      pattern:
        #"(?<![\w.%+:/-])\w[\w.%+-]{0,63}+@(?!\d(?:\.\d)?x[.~-])(?:[A-Za-z0-9-]++\.){1,5}[A-Za-z]{2,}\b(?<!png|jpg|jpeg|gif|svg|webp|ktx|\.js|css)"#,
      examples: ["write to ann@example.org."], counterexamples: ["logo@2x.png", "en_GB@sw=QWERTY", "react@18.2.0"]
    ).with(.holdsAtSign),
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
