import AtRestKit
import TestSupport
import Testing

/// Whether a token is a credential depends on where it lies and what it does.
@Suite struct CredentialRoleTests {
  private let token = "Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"
  private let hex = String(repeating: "9f3c07be41d2a865", count: 4)

  /// What is found in the app `com.example.harbour`, outside what is backed up.
  private func found(_ files: [String: [UInt8]] = [:], traffic: ExchangeFixture...) throws -> [String] {
    var all = Dictionary(uniqueKeysWithValues: files.map { ("tmp/\($0.key)", $0.value) })
    all[metadataName] = metadata("com.example.harbour")
    all["tmp/Cache.db"] = try ExchangeFixture.database(traffic)
    return try audit(all).findings.map { "\($0.severity) \($0.rule) \($0.location.split(separator: " ").last ?? "")" }
      .sorted()
  }

  private func jar(
    _ domain: String, _ name: String, value: String? = nil, change: (inout CookieFixture) -> Void = { _ in }
  )
    -> [String: [UInt8]]
  {
    var cookie = CookieFixture(domain: domain, name: name, value: value ?? token + token)
    change(&cookie)
    return ["jar": CookieFixture.file(pages: [[cookie]])]
  }

  private func json(_ key: String, _ value: String? = nil) -> String { #"{"\#(key)": "\#(value ?? token)"}"# }

  @Test func aBlandCookieCountsIfItIsGuardedLastingAndTheAppsOwn() throws {
    #expect(try found(jar(".example.com", "hb")) == ["medium session-cookie hb"])
    #expect(try found(jar(".example.com", "hb") { $0.isHTTPOnly = false }) == [])
    #expect(try found(jar(".example.com", "hb") { $0.lifetime = 1800 }) == [])
    #expect(try found(jar(".elsewhere.org", "hb")) == ["info other-token hb"])
  }

  @Test func base64ThatStartsWithASlashIsNoPath() throws {
    let key = json("db_encryption_key", "/tWnzLxog3VydLv+2Uet3U9ehEi5Tcj9jFIo67CL0z8=")
    #expect(try found(["a.json": Array(key.utf8)]).count == 1)
    let path = json("db_encryption_key", "/var/mobile/Keys/8f3a9c2d11e4b7a0")
    #expect(try found(["a.json": Array(path.utf8)]) == [])
  }

  @Test func inARequestABlandCookieNeedsALongValue() throws {
    let call = ExchangeFixture(
      "https://api.example.com/me", headers: ["Cookie": "ab=\(token)\(token); hb=\(token).\(hex)"])
    #expect(try found(traffic: call) == ["medium session-cookie hb"])
  }

  @Test(arguments: [
    "csrftoken", "__Host-auth.csrf", "cf_clearance", "last_login_redirect", "deviceid", "__Host-device_id", "AWSALB",
  ])
  func aCookieWithAnotherJobIsNoSession(name: String) throws {
    #expect(try found(jar(".example.com", name)) == [])
  }

  @Test func aScriptsSessionIsNone() throws {
    #expect(try found(jar(".example.com", "_hjSession") { $0.isHTTPOnly = false }) == ["info other-token _hjSession"])
    #expect(try found(jar(".example.com", "ai_session") { $0.isHTTPOnly = false }) == ["info other-token ai_session"])
    #expect(try found(jar(".example.com", "visitor_session")) == ["info other-token visitor_session"])
  }

  @Test(arguments: ["estate_session", "_fasttrack_session", "prefect_auth", "device_auth_token", "user", ".ASPXAUTH"])
  func aCookieNamedForSigningInIsASession(name: String) throws {
    #expect(try found(jar(".example.com", name, value: "/" + token)) == ["medium session-cookie \(name)"])
  }

  @Test(arguments: ["lesson_progress", "author_filter", "last_login"])
  func aScriptsCookieIsNoSessionForAPieceOfItsName(name: String) throws {
    #expect(try found(jar(".example.com", name) { $0.isHTTPOnly = false }) == [])
  }

  @Test func theUsersTokenStaysOneWhenItReachesAnSDK() throws {
    let inURL = ExchangeFixture("https://api.mixpanel.com/track?access_token=\(token)")
    #expect(try found(traffic: inURL) == ["medium token access_token"])
    let inHeader = ExchangeFixture("https://api.mixpanel.com/track", headers: ["Authorization": "Bearer \(token)"])
    #expect(try found(traffic: inHeader) == ["info other-token Authorization"])
    #expect(
      try found(["a": json("accessToken").bytes], traffic: inHeader) == [
        "medium authorization-header Authorization", "medium token accessToken",
      ])
  }

  @Test(arguments: ["POST /v1/exports?password=", "env var loaded password=", "keep this. password="])
  func aLogIsNoSourceCode(start: String) throws {
    #expect(try found(["a.log": (start + token).bytes]) == ["high password password"])
  }

  @Test(arguments: ["githubToken", "azureADAccessToken"])
  func aTokenThatTheAppKeepsCountsUnlessItsNameGivesItAnotherJob(name: String) throws {
    #expect(try found(["a": json(name).bytes]) == ["medium token \(name)"])
  }

  @Test func aKeyWithoutAPasswordIsPublicOnlyAtAnothersHost() throws {
    let headers = ["Authorization": "Basic " + "\(token):".bytes.base64]
    #expect(
      try found(traffic: ExchangeFixture("https://api.vendor.net/v1", headers: headers)) == [
        "info other-token Authorization"
      ])
    #expect(
      try found(traffic: ExchangeFixture("https://api.example.com/v1", headers: headers)) == [
        "medium authorization-header Authorization"
      ])
  }

  @Test func anotherSitesSessionRanksLowerUnlessTheAppSignsInThere() throws {
    let cookies = jar(".elsewhere.co.uk", "sessionid")
    #expect(try found(cookies) == ["low session-cookie sessionid"])
    let call = ExchangeFixture("https://api.elsewhere.co.uk/me", headers: ["Authorization": "Token \(token)"])
    #expect(try found(cookies, traffic: call).contains("medium session-cookie sessionid"))
  }

  @Test func aCookieShowsItsExpiry() throws {
    let report = try audit(["tmp/jar": jar("example.com", "sid")["jar"] ?? []])
    #expect(report.findings.map(\.detail) == ["expiry 2029-07-09"])
  }

  @Test func anSDKsOwnKeyIsNoCredentialButTheUsersTokenInItsFilesIs() throws {
    #expect(try found(["com.crashlytics/a": json("api_key").bytes]) == ["info other-token api_key"])
    #expect(try found(["io.unheardof.sdk/a": json("token").bytes]) == ["info other-token token"])
    #expect(try found(["com.example.harbour/a": json("api_key").bytes]) == ["high secret api_key"])
    #expect(try found(["com.crashlytics/a": json("access_token").bytes]) == ["medium token access_token"])
  }

  @Test func whatAnSDKsServerIssuesIsItsOwnWhereverItIsKept() throws {
    let call = ExchangeFixture("https://firebaseinstallations.googleapis.com/v1/i", received: json("refreshToken"))
    #expect(try found(["a": json("authToken").bytes], traffic: call).allSatisfy { $0.hasPrefix("info other-token") })
    let leak = ExchangeFixture("https://o1.ingest.sentry.io/api", sent: json("access_token"))
    #expect(try found(traffic: leak) == ["medium token access_token"])
  }

  @Test func aHeaderThatCarriesAKeyIsACredentialUnlessItIsAVendors() throws {
    func header(_ name: String, to host: String) throws -> [String] {
      try found(traffic: ExchangeFixture("https://\(host)/me", headers: [name: token]))
    }
    #expect(try header("X-Api-Key", to: "api.example.com") == ["high secret X-Api-Key"])
    #expect(try header("X-Dock-Token", to: "api.example.com") == ["medium token X-Dock-Token"])
    #expect(try header("X-Vendor-Api-Key", to: "api.vendor.net") == ["info other-token X-Vendor-Api-Key"])
    #expect(try header("X-Recaptcha-Token", to: "api.example.com") == ["info other-token X-Recaptcha-Token"])
  }

  @Test func aTokenThatWasSentInAHeaderIsACredentialUnderAnyName() throws {
    let reply = ExchangeFixture("https://api.example.com/login", received: json("dockToken"))
    #expect(try found(traffic: reply) == ["info other-token dockToken"])
    let call = ExchangeFixture("https://api.example.com/me", headers: ["Authorization": "Bearer \(token)"])
    #expect(try found(traffic: reply, call).contains("medium token dockToken"))
    let named = ExchangeFixture("https://api.example.com/login", received: json("harbourToken"))
    #expect(try found(traffic: named) == ["medium token harbourToken"])
  }

  @Test func aPushTokenIsNoneUnderAnyName() throws {
    let file = json("token", hex).bytes
    #expect(try found(["a": file]) == ["medium token token"])
    #expect(
      try found(["a": file, "b": json("apnsToken", hex).bytes]) == [
        "info other-token token", "info push-token apnsToken",
      ])
  }

  @Test func aDismissedTokenHidesNoCredentialInTheSameLog() throws {
    let log = "GET /click?attribution_token=a\(token)\nGET /me?tracking_token=b\(token)&access_token=c\(token)\n"
    #expect(try found(["a": log.bytes]) == ["info other-token attribution_token", "medium token access_token"])
  }

  @Test func aDismissedTokenInsideALineHidesNoCredentialBesideIt() throws {
    let line = "/me?data=\(json("tracking_token", "a" + token).bytes.base64)&access_token=\(token)"
    #expect(try found(["a": line.bytes]) == ["info other-token tracking_token", "medium token access_token"])
  }

  @Test func codeAndLinksToFilesAreNoCredentials() throws {
    #expect(try found(["a": #"var a={accessToken:"\#(token)"};"#.bytes]) == ["info other-token accessToken"])
    #expect(try found(["a": "https://cdn.example.com/a/b.jpg?token=\(token)".bytes]) == ["info other-token token"])
    #expect(try found(["a": "https://api.example.com/v3/me?token=\(token)".bytes]) == ["medium token token"])
    #expect(try found(["a": #"var a={clientSecret:"\#(token)"};"#.bytes]) == ["high secret clientSecret"])
  }

  @Test func aSignedLinkOpensOneFileButAUsersTokenInALinkIsALeak() throws {
    let link = "https://cdn.example.com/a/b.jpg?"
    let signed = "\(link)X-Amz-Security-Token=\(token)&X-Amz-Signature=\(hex)"
    #expect(try found(["a": signed.bytes]) == ["info other-token X-Amz-Security-Token"])
    #expect(try found(["a": "\(link)access_token=\(token)".bytes]) == ["medium token access_token"])
  }

  @Test func aBareTokenInAReplyCountsIfTheCallSignsIn() throws {
    func reply(to path: String) throws -> [String] {
      try found(traffic: ExchangeFixture("https://api.example.com/\(path)", received: json("token")))
    }
    #expect(try reply(to: "v1/device/login") == ["medium token token"])
    #expect(try reply(to: "v1/basket") == ["info other-token token"])
  }

  @Test func aKeyThatIsPublicByItsFormIsNoneUnderAnyName() throws {
    for key in ["pk.\(token)", "123456789012345|\(hex.prefix(32))"] {
      #expect(try found(["a": json("access_token", key).bytes]) == ["info other-token access_token"])
    }
  }

  @Test func aSessionIsReportedWhateverSmallerThingItHolds() throws {
    let session = #"{"csrf_secret": "\#(token)", "user": 4, "signature": "\#(hex)\#(hex)"}"#.bytes.base64
    #expect(
      try found(jar("example.com", "session", value: session)) == [
        "info other-token csrf_secret", "medium session-cookie session",
      ])
  }

  @Test func aDismissedTokenIsStillMasked() throws {
    let report = try audit(["tmp/\(token)/a": json("attribution_token").bytes])
    #expect(report.findings.map { "\($0.rule) \($0.path)" } == ["other-token tmp/‹token›/a"])
  }
}
