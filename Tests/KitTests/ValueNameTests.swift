import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// A value is known by its name, however the store lays the two out.
@Suite struct ValueNameTests {
  private let token = "Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"
  private let phrase = "ladder orbit velvet canyon fabric island magnet kitten effort carbon jungle harbor"

  private func found(_ bytes: [UInt8], at path: String = "file") throws -> [String] {
    try audit(["tmp/\(path)": bytes]).findings.map { "\($0.rule) \($0.location)" }
  }

  @Test func theKeyOfARowNamesItsValueAndNoOtherColumn() throws {
    let database = try SQLiteBuilder(
      """
      CREATE TABLE prefs(key, value, revision); INSERT INTO prefs VALUES ('access_token', '\(token)', 'r\(token)');
      CREATE TABLE ZPREF(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZKEY, ZVALUE); INSERT INTO ZPREF VALUES (1, 1, 'pin', 4827);
      """)
    #expect(
      try found(database.database) == ["pin ZPREF.ZVALUE (row 1, pin)", "token prefs.value (row 1, access_token)"])
  }

  @Test func aPairNamesItsValueInEitherOrder() throws {
    let json = #"[{"name": "Accept", "value": "\#(token)"}, {"value": "hunter-22", "size": 9, "key": "password"}]"#
    #expect(try found(json.bytes) == ["password [1] › value (password)"])
    let plist: PlistValue = [["Value": "hunter-22", "Name": "password"]]
    #expect(try found(plist.binary) == ["password [0] › Value (password)"])
    let item = PlistValue.keyedArchive(className: "Item", ["name": "password", "value": "hunter-22"])
    #expect(try found(item.binary) == ["password Item.value (password)"])
  }

  @Test func eachPairIsAPlaceOfItsOwnUnlessItsNameIsProseOrRandom() throws {
    func pairs(_ names: String...) -> [UInt8] {
      "[\(names.map { #"{"name": "\#($0)", "value": "\#(secret)"}"# }.joined(separator: ","))]".bytes
    }
    #expect(try Set(audit(["tmp/a": pairs("draft", "saved")]).findings.map(\.fingerprint)).count == 2)
    #expect(try locations(in: pairs("Ann Lee", "Bo Marsh")) == ["[0] › value"])
    #expect(try locations(in: pairs(token)) == ["[0] › value"])
  }

  @Test func crashlyticsPairsAreDecodedFirst() throws {
    func record(_ value: String) -> [UInt8] {
      #"{"kv":{"key":"\#("password".bytes.hex)","value":"\#(value.bytes.hex)"}}"#.bytes
    }
    #expect(try found(record("hunter-22")) == ["password kv › value (password) › hex"])
    #expect(try found(record("true")) == [])
  }

  @Test func aWrapperPassesItsNameOn() throws {
    #expect(try found(#"{"accessToken": {"value": "\#(token)"}}"#.bytes) == ["token accessToken › value"])
  }

  @Test func quotesAndOptionalAreLookedThrough() throws {
    let plist: PlistValue = ["accessToken": .string(#"Optional("\#(token)")"#), "db_key": .string(#""\#(token)\/x""#)]
    #expect(try found(plist.binary) == ["secret db_key › escapes", "token accessToken"])
    #expect(try found(#"Session(accessToken: Optional("\#(token)"))"#.bytes) == ["token line 1 › accessToken"])
  }

  @Test func aFileIsNamedForItsContent() throws {
    #expect(try found("\(token)\n".bytes, at: "refreshToken.txt") == ["token line 1"])
    #expect(try found("\(token)\n".bytes, at: "etag.txt") == [])
    let name = Hex.encode(Digest.md5.hash("@app:refreshToken"))
    let files = ["tmp/manifest.json": #"{"@app:refreshToken": null}"#.bytes, "tmp/\(name)": token.bytes]
    #expect(try audit(files).findings.map(\.location) == ["@app:refreshToken › line 1"])
  }

  @Test func aRawKeyIsFoundAndMaskedInEitherSpelling() throws {
    var random = SeededRandom(seed: 4)
    let key = random.bytes(32)
    let plist: PlistValue = [
      "encryptionKey": .data(key), "checksum": .data(random.bytes(32)), "dbKey": .data([0, 1, 2]),
    ]
    let report = try audit(["tmp/\(key.hex)/a": plist.binary])
    #expect(report.findings.map { "\($0.rule) \($0.path) \($0.location)" } == ["secret tmp/‹secret›/a encryptionKey"])
    #expect(try audit(["tmp/db.key": key]) { $0.reveals = true }.findings.map(\.value) == [key.hex])
  }

  @Test func onlyThePrivatePartOfAJSONWebKeyIsASecret() throws {
    let json =
      #"[{"k": "\#(token)", "kty": "oct"}, {"kty": "EC", "x": "x\#(token)", "d": "d\#(token)"}, {"k": "k\#(token)"}]"#
    #expect(try found(json.bytes) == ["secret [0] › k (private key)", "secret [1] › d (private key)"])
  }

  @Test func eachCookieOfAHeaderHasItsName() throws {
    let headers = [
      "Cookie": "_ga=GA1.2.\(token); auth_token=a\(token); XSRF-TOKEN=b\(token); sessionid=c\(token)",
      "Set-Cookie": "lang=\(token); Expires=Wed, 21 Oct 2026 07:28:00 GMT, __Host-hb=d\(token); Secure; HttpOnly",
    ]
    let plist = PlistValue.dictionary(headers.map { ($0.key, .string($0.value)) })
    #expect(
      try found(plist.binary).sorted() == [
        "session-cookie Cookie › auth_token", "session-cookie Cookie › sessionid",
        "session-cookie Set-Cookie › __Host-hb",
      ])
    #expect(try locations(in: "sent Cookie: a=1; memo=\(secret)\n".bytes) == ["line 1 › memo"])
  }

  @Test(arguments: [
    "act add age aim air all any arm art ask bag bar",
    "abstract accident announce artefact attitude bachelor broccoli business category champion congress consider",
    "zoo abstract act accident add announce age artefact aim attitude air bachelor",
  ])
  func aRecoveryPhraseMayHaveWordsOfAnyLength(phrase: String) throws {
    #expect(try found(phrase.bytes) == ["recovery-phrase line 1"])
  }

  @Test func aRecoveryPhraseNeedsNoName() throws {
    #expect(try found(phrase.bytes) == ["recovery-phrase line 1"])
    let checked = "alpha patient entire isolate luxury raise sadness muffin note budget control noble"
    let animals = #"["dog","cat","fox","frog","goat","horse","lion","monkey","mouse","panda","rabbit","tiger"]"#
    #expect(try found(animals.bytes) == [])
    let words = checked.split(separator: " ").map { PlistValue.string(String($0)) }
    #expect(try found(PlistValue.dictionary([("w", .array(words))]).binary) == ["recovery-phrase w › word list"])
    #expect(try found(PlistValue.array(words + words + words).binary) == [])
  }
}
