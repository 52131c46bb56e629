import AtRestKit
import AtRestMatching
import AtRestSupport
import TestSupport
import Testing

@Suite struct SeedFormTests {
  @Test(arguments: ForeignEncoding.allCases) func findsWideAndLatin1TextInBinaryData(encoding: ForeignEncoding) throws {
    let stored = try #require(encoding.encode("zoë müller-4471"))
    #expect(try locations(of: "Zoë Müller-4471", in: inNoise(stored)).count == 1)
  }

  @Test(arguments: ["ПАРОЛЬ-секрет", "пароль-секрет", "ПАРОЛЬ-СЕКРЕТ", "Пароль-Секрет"])
  func findsOtherScriptsInEachCase(stored: String) throws {
    #expect(try locations(of: "ПАРОЛЬ-секрет", in: stored.bytes) == ["line 1"])
  }

  @Test(arguments: [
    "it’s “mine”—or… not", "it‘s „mine“–or... not", "it’s «mine»--or… not", "it’s «\u{A0}mine\u{A0}»—or… not",
  ])
  func smartPunctuationMatchesEitherWay(smart: String) throws {
    let typed = #"it's "mine"--or... not"#
    for (seed, stored) in [(typed, smart), (smart, typed)] {
      #expect(try locations(of: seed, in: stored.bytes) == ["line 1"])
      #expect(try locations(of: seed, in: inNoise(Digest.sha256.hash(stored))) == ["offset 4 › SHA-256 hash"])
      #expect(try locations(of: seed, in: inNoise(ForeignEncoding.utf16LittleEndian.encode(stored) ?? [])).count == 1)
      #expect(try locations(of: seed, in: inNoise(stored.bytes.base64.bytes)).count == 1)
    }
  }

  @Test func findsDecomposedAccents() throws {
    #expect(try locations(of: "Zo\u{EB} Andr\u{E9}", in: "Zoe\u{308} Andre\u{301}".bytes) == ["line 1"])
  }

  @Test(arguments: ["", "a", "ab"]) func findsBase64AtEachAlignment(prefix: String) throws {
    let found = try locations(of: "user1234", in: inNoise((prefix + "user1234").bytes.base64.bytes))
    #expect(found.count == 1 && found[0].hasSuffix("base64"))
  }

  @Test(arguments: ["user1235", "auser1235", "abuser1235", "aeser1234", "abtser1234"])
  func base64OfANeighbouringValueIsNoMatch(stored: String) throws {
    #expect(try locations(of: "user1234", in: inNoise(stored.bytes.base64.bytes)) == [])
  }

  @Test(arguments: [Digest.md5, .sha1, .sha256, .sha512]) func findsDigests(digest: Digest) throws {
    let hash = digest.hash(secret)
    let report = try audit(["a": inNoise(hash), "b": hash.hex.uppercased().bytes, "c": hash.base64.bytes])
    #expect(report.findings.map(\.path) == ["a", "b", "c"])
    #expect(report.findings.allSatisfy { $0.location.contains(digest.rawValue) && $0.concerns == [.unsaltedHash] })
  }

  @Test func findsADigestThatStartsWithAZeroByte() throws {
    let value = try #require((0...).lazy.map { "value-number-\($0)" }.first { Digest.md5.hash($0)[0] == 0 })
    #expect(try locations(of: value, in: inNoise(Digest.md5.hash(value))) == ["offset 4 › MD5 hash"])
  }

  @Test(arguments: ["4111 1173 0592 8460", "4111-1173-0592-8460", "4111117305928460", "41 11 11 73 05 92 84 60"])
  func findsACardWhateverItsPunctuation(stored: String) throws {
    #expect(try locations(of: "4111 117305 928460", kind: .card, in: "paid with \(stored).".bytes) == ["line 1"])
  }

  @Test(arguments: [("07700 900461", 1), ("+447700900461", 1), ("(0)7700-900-461", 1), ("07701 900461", 0)])
  func findsAPhoneNumberInNationalForm(stored: String, count: Int) throws {
    #expect(try locations(of: "+44 7700 900461", kind: .phone, in: stored.bytes).count == count)
  }

  @Test func findsASeedOfAnyLength() throws {
    var random = SeededRandom(seed: 1)
    let value = random.word(20_000)
    #expect(try locations(of: value, in: inNoise(value.bytes)).count == 1)
    #expect(try locations(of: value, in: inNoise(("_" + value.dropFirst()).bytes)) == [])
  }

  @Test func aShortSeedMatchesOnlyAWholeValueOrWord() throws {
    let files = [
      "whole.json": #"{"code": "4827"}"#.bytes, "word.txt": "the pin is 4827.".bytes,
      "encoded.json": #"{"code": "NDgyNw=="}"#.bytes,
      "inside.txt": "148270 a4827 51.4827 550e8400-4827-41d4-a716-446655440000".bytes, "binary": inNoise("4827".bytes),
    ]
    let seeds = [Seed(name: "pin", value: "4827")]
    let report = try audit(files, seeds: seeds)
    #expect(report.findings.map(\.path) == ["encoded.json", "whole.json", "word.txt"])
    #expect(report.seeds[0].weakMatches == 5)
    #expect(report.warnings.count == 1)

    let listed = try audit(files, seeds: seeds) { $0.listsWeakMatches = true }
    #expect(listed.findings.filter { $0.severity == .info }.map(\.path) == ["binary", "inside.txt"])
  }

  @Test func aShortSeedIsPartOnlyOfItsEqual() {
    let values = ["4471", "x4471", "4471", "Café au lait 9", "CAFE\u{301} AU LAIT"]
    let warnings = SeedWarnings.all(for: zip("abcde", values).map { Seed(name: String($0), value: $1) })
    let overlaps: [String] = warnings.filter { $0.contains("is part of") }.map { String($0.prefix(28)) }
    #expect(
      overlaps == ["seed 'a' is part of seed 'c'", "seed 'c' is part of seed 'a'", "seed 'e' is part of seed 'd'"])
  }

  @Test func warnsOfCommonAndOverlappingSeeds() throws {
    let seeds = [
      Seed(name: "a", value: "Password123!"), Seed(name: "b", value: "tesuvanokire"),
      Seed(name: "c", value: "tesuvanokire@example.com"),
    ]
    let warnings = try audit(["file": [1]], seeds: seeds).warnings
    #expect(warnings.count == 2)
    #expect(warnings[0].contains("'a' is a common value") && warnings[1].contains("'b' is part of seed 'c'"))
  }

  @Test(arguments: [
    ("userPIN", Seed.Kind.pin), ("email_password", .password), ("cardholderName", .name), ("Card number", .card),
    ("API_KEY", .key), ("shipping", .other), ("emailAddress", .email), ("newpassword", .password),
  ])
  func guessesTheKindFromTheName(name: String, kind: Seed.Kind) {
    #expect(Seed(name: name, value: "x").kind == kind)
  }

  @Test func generatedSeedsAreDistinctiveAndFresh() throws {
    let seeds = Seed.makeSet()
    #expect(try audit(["file": [1]], seeds: seeds).warnings == [])
    #expect(seeds[0].value != Seed.makeSet()[0].value)
    #expect(seeds.allSatisfy { Seed(name: $0.name, value: $0.value).kind == $0.kind })
  }

  @Test func findsDoubledQuotesAndByteLists() throws {
    #expect(try locations(of: #"it's"4471"#, in: #"1,"it's""4471""#.bytes) == ["line 1 › doubled quotes"])
    #expect(try locations(of: #"it's"4471"#, in: #"VALUES ('it''s"4471')"#.bytes) == ["line 1 › doubled quotes"])
    #expect(try locations(in: "sent \(secret.bytes)".bytes) == ["line 1 › byte list"])
  }
}
