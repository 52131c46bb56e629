import AtRestSupport
import TestSupport

extension BuiltInputs {
  /// Places that the release ran together, or tied to one install. Their findings may be told apart in another way.
  static func coarsePlaces() throws -> BuiltInputs {
    var inputs = BuiltInputs()
    try inputs.addRows()
    inputs.addKeys()
    inputs.addPaths()
    return inputs
  }

  private mutating func addRows() throws {
    try add(
      "app/Documents/settings.db",
      sql: """
        CREATE TABLE kv(key TEXT PRIMARY KEY, value);
        INSERT INTO kv VALUES ('draft', '\(Self.password)'), ('saved', '\(Self.password)');
        """)
    try add(
      "app/Documents/yap.sqlite",
      sql: """
        CREATE TABLE database2(rowid INTEGER PRIMARY KEY, collection, key, data, metadata);
        INSERT INTO database2 VALUES (1, 'messages', 'm1', '\(Self.note)', NULL), (2, 'drafts', 'd1', '\(Self.note)', NULL);
        """)
    try add(
      "app/Documents/sessions.db",
      sql: """
        CREATE TABLE sessions(id INTEGER PRIMARY KEY, access_token);
        INSERT INTO sessions VALUES (1, '\(Self.jwt(subject: "live"))'), (2, '\(Self.jwt(subject: "gone"))');
        DELETE FROM sessions WHERE id = 2;
        """)
    try add(
      "app/Documents/contacts.db",
      sql: "CREATE TABLE phones(country, area, line); INSERT INTO phones VALUES ('+44', '7700', '900461');")
  }

  private static func jwt(subject: String) -> String {
    let parts = [#"{"alg":"HS256","typ":"JWT"}"#.bytes, #"{"sub":"\#(subject)"}"#.bytes, Digest.sha256.hash(subject)]
    let text = parts.map(\.base64).joined(separator: ".")
    return text.replacing("=", with: "").replacing("+", with: "-").replacing("/", with: "_")
  }

  private mutating func addKeys() {
    let (password, hash) = (PlistValue.string(Self.password), Digest.sha256.hash(Self.password).hex)
    let defaults: PlistValue = [
      "lastSignInUserIdForApp": password, "myKeyForAutoFillLogIn2": password, "hashed": .string(hash),
      "history": [.string(hash), password], "access_token": "k3v9x2m7q1w8e5r4t6y0u2i9o7p3a5s1",
    ]
    add("app/Library/Preferences/com.example.app.plist", defaults.binary)
    let fields = (1...55).map { ("field\($0)", PlistValue.string(Self.note)) }
    add("app/Documents/many.plist", PlistValue.dictionary(fields).binary)
  }

  private mutating func addPaths() {
    let folders = [
      "k3v9x2m7q1w8e5r4t6y0u2i9o7p3a5s1", "marobeki@gmail.com", "01J9ZK3V7QW8E5R4T6Y0M2N9PA",
      "cm2x8k4vq0001w7r5t9y3u6io",
    ]
    for folder in folders { add("app/Documents/\(folder)/a.txt", Self.password.bytes) }
  }
}
