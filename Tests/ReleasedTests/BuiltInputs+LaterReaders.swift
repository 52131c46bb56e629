import AtRestSupport
import TestSupport

extension BuiltInputs {
  private static let token = "Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"

  /// What the release found, but named, rated or placed in another way.
  static func laterReaders() throws -> BuiltInputs {
    var inputs = BuiltInputs()
    try inputs.addCredentials()
    try inputs.addStores()
    inputs.addUnnamedContainers()
    return inputs
  }

  private mutating func addCredentials() throws {
    let token = Self.token
    let expired = [#"{"alg":"HS256"}"#, #"{"exp":1700000000}"#, token].map { $0.bytes.base64.replacing("=", with: "") }
    let encrypted = "eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..\(token).\(token).\(token)"
    let settings: PlistValue = [
      "old": .string(expired.joined(separator: ".")), "refreshToken": .string(encrypted),
      "attribution_token": .string("a" + token), "pairs": [["name": "draft", "value": .string(Self.password)]],
    ]
    add("app/Library/Preferences/a.plist", settings.binary)
    let jar = CookieFixture(domain: ".example.com", name: "auth_token", value: "b" + token)
    add("app/Library/Cookies/Cookies.binarycookies", CookieFixture.file(pages: [[jar]]))
    let call = ExchangeFixture("https://example.com/me", headers: ["Cookie": "sid=c\(token); memo=\(Self.note)"])
    add("app/Library/Caches/Cache.db", try ExchangeFixture.database([call]))
  }

  private mutating func addStores() throws {
    let sembast = """
      {"version":1,"sembast":1}
      {"key":"a","value":{"pw":"\(Self.password)"}}
      {"key":"b","value":{"memo":"\(Self.note)"}}
      {"key":"b","deleted":true}

      """
    add("app/Documents/sembast.db", sembast.bytes)
    let part = "--boundary.1a2b\r\nContent-Disposition: form-data; name=\"pw\"\r\n\r\n\(Self.password)\r\n"
    add("app/tmp/upload", (part + "--boundary.1a2b--\r\n").bytes)
    let field: [UInt8] = [2, 0x70, 0x77, 0, 19, 0, 0, 0] + Self.password.bytes
    add("app/Documents/a.bson", [32, 0, 0, 0] + field + [0, 0])
    try add(
      "app/Documents/search.db",
      sql: """
        PRAGMA secure_delete = ON; CREATE VIRTUAL TABLE search USING fts5(body);
        INSERT INTO search VALUES ('\(Self.note)'); DELETE FROM search WHERE rowid = 1;
        """)
  }

  private mutating func addUnnamedContainers() {
    add("copy/Library/Saved Application State/com.example.other.savedState/data.data", Self.password.bytes)
    add("copy/Documents/a.txt", Self.password.bytes)
    add("group/Library/Preferences/group.com.example.shared.plist", PlistValue.string(Self.password).binary)
    let item = #"{"account":"me","service":"s","accessible_attribute":"kSecAttrAccessibleWhenUnlockedThisDeviceOnly","#
    let data =
      #""entitlement_group":"A1B2C3D4E5.com.example.app","data":"\#(Self.note)","dataHex":"\#(Self.note.bytes.hex)"}"#
    add("loose/keychain.json", "[\(item)\(data)]".bytes)
  }
}
