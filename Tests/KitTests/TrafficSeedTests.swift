import AtRestKit
import TestSupport
import Testing

/// Which values of a capture become seeds, and what they are called.
@Suite struct TrafficSeedTests {
  private let one = "r8Kd2Wq7Zx4Mv9Tb3Lp6Hn5Fc1Gs0Yj"
  private let two = "Tq5Bn8Xk2Wm7Zr4Vd9Lc3Hp6Fs1Gy0"

  private func seeds(_ calls: Call..., as format: CaptureFormat = .har) throws -> [String] {
    try traffic(format.file(calls)).seeds.described.sorted()
  }

  /// mitmdump 11.0.2 wrote the sample with `--set hardump=`, as a reverse proxy to a small server on 127.0.0.1 that
  /// gave out invented values. It has a gzipped reply, a redirect, a WebSocket and a byte that is not UTF-8.
  @Test func readsWhatMitmproxyWrote() throws {
    let capture = try TrafficCapture(paths: ["\(samplesPath)/session.har"])
    #expect(capture.warnings == [])
    #expect(
      capture.seeds.described == [
        "password from POST /login (password) = Bokume-ravito-7352",
        "sessionid cookie from POST /login (token) = k3w9q7zm2xb8vh4n6c1d5f0gtj",
        "access_token from POST /login (token) = sample-Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5",
        "refresh_token from POST /login (token) = \(one)",
        "pin from POST /unlock (pin) = 739184",
        "id_token from POST /unlock (token) = \(two)",
        "sessionToken from GET /live (token) = Vw3Nq8Zk5Xb2Mr7Td4Lh9Cp6Fg1Sy0",
      ])
  }

  @Test(arguments: CaptureFormat.allCases) func takesHeadersAndTheirPasswords(format: CaptureFormat) throws {
    let basic = "wren:open: sesame".bytes.base64
    let key = "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77"
    #expect(
      try seeds(
        Call(headers: ["Authorization": "Basic \(basic)", "x-api-key": key]),
        Call(method: "GET", url: "https://a.example/me", headers: ["authorization": "Bearer \(one)"]), as: format) == [
          "Authorization from GET /me (token) = \(one)", "Authorization from POST /login (token) = \(basic)",
          "X-Api-Key from POST /login (key) = \(key)", "password from POST /login (password) = open: sesame",
        ])
  }

  @Test(arguments: [
    (#"{"user":{"password":"caf\u00e9 \"au\" lait"}}"#, "password", #"café "au" lait"#),
    (#"{"variables":{"newPassword":"onlysmallletters"}}"#, "newPassword", "onlysmallletters"),
    ("user%5Bpassword%5D=two+words%26%2B1&remember=1", "user[password]", "two words&+1"),
    ("user=wren&pass=Kestrel%2541x", "pass", "Kestrel%41x"),
    ("--b1\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nKestrel 4471\r\n--b1--\r\n", "pwd", "Kestrel 4471"),
    ("<login><password>Kestrel&amp;4471</password></login>", "password", "Kestrel&4471"),
    (#"{"query":"mutation { login(password: \"Kestrel-4471\") }"}"#, "password", "Kestrel-4471"),
  ])
  func takesAPasswordAsItWasTyped(body: String, field: String, value: String) throws {
    #expect(try seeds(Call(body: body)) == ["\(field) from POST /login (password) = \(value)"])
  }

  @Test func takesQueriesFragmentsAndKeys() throws {
    #expect(
      try seeds(
        Call(
          method: "GET", url: "https://a.example/oauth2/authorize?client_secret=\(one)+a%2F&state=\(two)x",
          replyHeaders: ["Location": "app://done#access_token=\(two)&token_type=Bearer"])) == [
          "access_token from GET /oauth2/authorize (token) = \(two)",
          "client_secret from GET /oauth2/authorize (key) = \(one)+a/",
        ])
  }

  @Test func takesSessionsByTheirNameOrTheirGuard() throws {
    let call = Call(
      body: "password=Kestrel-4471",
      replyHeaders: ["Set-Cookie": "connect.sid=s%3A\(one); Path=/\nhb=\(two); Path=/; HttpOnly"],
      reply: #"{"session_id":"5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77"}"#.bytes)
    #expect(
      try seeds(call) == [
        "connect.sid cookie from POST /login (token) = s:\(one)", "hb cookie from POST /login (token) = \(two)",
        "password from POST /login (password) = Kestrel-4471",
        "session_id from POST /login (token) = 5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77",
      ])
  }

  @Test func leavesOutWhatSignsNobodyIn() throws {
    let calls = [
      Call(
        headers: [
          "X-CSRF-Token": one, "Cookie": "_ga=GA1.2.\(two); csrftoken=\(one)", "Authorization": "Bearer [REDACTED]",
        ],
        body: "grant_type=password&authenticity_token=\(one)&_token=\(two)&password=********&access_token=REDACTED",
        reply: #"{"greeting":"Welcome back","token_type":"Bearer","password":"Mot de passe","refresh_token":null}"#
          .bytes),
      Call(
        url: "https://a.example/feed?key=AIza\(one)&pageToken=\(one)", reply: #"{"next_page_token":"\#(two)"}"#.bytes),
      Call(url: "https://a.example/devices", body: #"{"device_token":"\#(one)","sessionId":"\#(two)"}"#),
      Call(url: "https://api2.amplitude.com/2/httpapi", body: #"{"api_key":"\#(one)"}"#),
      Call(replyHeaders: ["Content-Type": "text/javascript"], reply: #"var a={accessToken:"\#(one)"}"#.bytes),
      Call(url: "https://a.example/app.js", reply: #"!function(e){e.x={token:"\#(one)",password:"aB3$xyz"}}()"#.bytes),
    ]
    let capture = try traffic(CaptureFormat.har.file(calls))
    #expect(capture.seeds.described == [])
    #expect(capture.warnings.map { $0.prefix(50) } == ["capture: no credential was found in its 6 requests"])
  }

  @Test func aValueIsNamedWhereItWasIssuedThoughOnlyItsUseShowsWhatItIs() throws {
    let issue = Call(url: "https://a.example/start", reply: #"{"dockToken":"\#(one)"}"#.bytes)
    #expect(try seeds(issue) == [])
    #expect(
      try seeds(issue, Call(headers: ["Authorization": "Bearer \(one)"])) == [
        "dockToken from POST /start (token) = \(one)"
      ])
  }

  @Test(arguments: [
    ("/v2/users/48213/sessions;jsessionid=a1?x=1", "/v2/users/*/sessions"),
    ("/u/5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77/2fa", "/u/*/2fa"),
    ("/reset/aB3xKq9z/wren%40example.com", "/reset/*/*"),
    ("/v1/accounts:signInWithPassword", "/v1/accounts:signInWithPassword"),
    ("/as/tamarindkestrel/home", "/as/*/home"),
    ("", "/"),
  ])
  func namesHoldNoIDAndNoSecret(path: String, shown: String) throws {
    let call = Call(url: "https://a.example\(path)", body: "password=Tamarind-Kestrel")
    #expect(try seeds(call) == ["password from POST \(shown) (password) = Tamarind-Kestrel"])
  }

  @Test func aTypedSeedKeepsItsValueAndItsName() throws {
    let typed = [Seed(name: "password", value: "Kestrel-4471"), Seed(name: "token from POST /login", value: two)]
    let file = try CaptureFormat.har.file([Call(body: "password=Kestrel-4471", reply: #"{"token":"\#(one)"}"#.bytes)])
    #expect(try traffic(file, besides: typed).seeds.described == ["token from POST /login (traffic) (token) = \(one)"])
  }

  @Test func shortAndCommonValuesMakeOneWarning() throws {
    let calls = (["1234", "907"] + (4821...4900).map(String.init)).map { Call(body: "pin=\($0)") }
    let capture = try traffic(CaptureFormat.har.file(calls))
    #expect(capture.seeds.described == ["pin from POST /login (pin) = 4821, 4822, 4823, 4824, 4825"])
    #expect(capture.warnings == ["capture: a value is too short or too common to look for, in pin from POST /login"])
  }

  @Test func aRenewedTokenIsOneSeedWithOneFingerprint() throws {
    var random = SeededRandom(seed: 1)
    func report(renewals: Int, stored: Int) throws -> Report {
      let tokens = (0..<renewals).map { _ in random.word(32) }
      let calls = tokens.map { Call(reply: #"{"refresh_token":"\#($0)"}"#.bytes) }
      let files = ["Documents/a.json": #"{"r":"\#(tokens[stored])"}"#.bytes, "Documents/\(tokens[0])": [1]]
      let report = try audit(files, seeds: traffic(CaptureFormat.har.file(calls)).seeds)
      #expect(!tokens.contains(where: ReportFormat.json.render(report).contains))
      return report
    }
    let long = try report(renewals: 200, stored: 77)
    #expect(long.seeds.map(\.name) == ["refresh_token from POST /login"])
    #expect(long.findings.map(\.location).sorted() == ["file name", "r"])
    #expect(try report(renewals: 2, stored: 1).findings.map(\.fingerprint) == long.findings.map(\.fingerprint))
  }

  @Test func aCookieThatEveryReplyRenewsIsOneSeed() throws {
    let calls = ["login", "home", "feed", "cart", "help"].map { (page: String) in
      var call = Call(url: "https://a.example/\(page)").harEntry
      call["response"] = ["cookies": [["name": "_app_session", "value": one + page, "httpOnly": true]]]
      return call
    }
    let seeds = try traffic(CaptureFormat.har(entries: calls)).seeds
    #expect(seeds.map(\.name) == ["_app_session cookie from POST /login"])
    #expect(seeds.map(\.earlierValues.count) == [4])
  }

  @Test func forgetsAFloodOfOtherTokensButNoCredential() throws {
    var random = SeededRandom(seed: 3)
    let items = (0...50_000).map { _ in #"{"token":"\#(random.word(16))"}"# }.joined(separator: ",")
    let feed = Call(method: "GET", url: "https://a.example/photos", reply: "[\(items)]".bytes)
    let signIn = Call(reply: #"{"dockToken":"\#(one)"}"#.bytes)
    #expect(
      try seeds(signIn, Call(headers: ["Authorization": "Bearer \(one)"]), feed, Call(body: "api_key=\(two)")) == [
        "api_key from POST /login (key) = \(two)", "dockToken from POST /login (token) = \(one)",
      ])
  }

  @Test func refusesMoreCredentialsThanItsLimit() throws {
    var random = SeededRandom(seed: 2)
    let list = (0...10_000).map { _ in #"{"refresh_token":"\#(random.word(24))"}"# }.joined(separator: ",")
    let error = #expect(throws: AuditError.self) { try seeds(Call(reply: "[\(list)]".bytes)) }
    #expect(error?.description.hasPrefix("capture: more than 10000 different credentials") == true)
  }
}
