import Foundation
import TestSupport
import Testing

@Suite struct ShowTests {
  private static let notes = "CREATE TABLE notes(id INTEGER PRIMARY KEY, title, body);"
  private static let jpeg: [UInt8] = [0xFF, 0xD8, 0xFF, 0xE0] + (0..<9000).map { UInt8($0 * 7 % 251) }
  private let preferences = "Library/Preferences/com.example.pocketledger.plist"

  private func show(_ bytes: [UInt8], _ options: String...) throws -> Run {
    let folder = try TemporaryFolder(["a": bytes])
    return try withExtendedLifetime(folder) { try Run(program: Run.executable, ["show", folder["a"]] + options) }
  }

  @Test func takesAPathHoweverItIsSpelled() throws {
    let whole = "\(sampleContainer)/\(preferences)"
    let expected = try Run("show", sampleContainer, preferences).output
    #expect(expected.contains("launchCount = 4\n"))
    for path in [
      whole, "./\(preferences)", "com.example.pocketledger.plist", "Preferences/COM.example.pocketledger.plist",
    ] {
      #expect(try Run("show", sampleContainer + "/", path).output == expected)
    }
    #expect(try Run(shell: "cd '\(samplesPath)' && $ATREST show container container/\(preferences)").output == expected)
    #expect(try Run("show", whole).output == expected)
    #expect(try Run("show", sampleContainer, "Library/Preferences/").output == "==> \(preferences) <==\n" + expected)
  }

  @Test func listsTheChoicesOrTheNearestName() throws {
    let folder = try TemporaryFolder(["a/notes.txt": "1".bytes, "b/notes.txt": "2".bytes])
    #expect(try Run("show", folder.path, "notes.txt").errors.contains("'a/notes.txt', 'b/notes.txt'"))
    #expect(try Run("show", folder.path, "ntoes.txt").errors.contains("did you mean 'a/notes.txt'"))
    #expect(try Run("show", folder.path).output == "==> a/notes.txt <==\n1\n\n==> b/notes.txt <==\n2\n")
  }

  @Test func aStoreGivenByItsOwnPathGetsItsAppsKey() throws {
    var random = SeededRandom(seed: 7)
    let key = random.bytes(32)
    var hive = HiveBuilder(key: key)
    hive.put("grant", .string("inside"))
    let settings: PlistValue = ["boxKey": .data(key)]
    let folder = try TemporaryFolder(["Documents/a.hive": hive.bytes, "Library/Preferences/a.plist": settings.binary])
    #expect(try Run("show", folder["Documents/a.hive"]).output == "grant = inside\n")
  }

  @Test func showsATableAsATableAndItsSchemaOnRequest() throws {
    let rows = "INSERT INTO notes VALUES (1, NULL, 'short'), (2, 'two', '{\"a\": \"nested\"}');"
    let database = try SQLiteBuilder(Self.notes + rows).database
    let table = "notes\n  row  id  title  body\n  1    1          short\n  2    2   two    ↓\n      body › a = nested\n"
    #expect(try show(database).output == table)
    #expect(try show(database, "--all").output.contains("CREATE TABLE"))
    #expect(try show(database, "--lines").output.hasPrefix("notes.id (row 1) = 1\n"))
    #expect(try show(database, "--format", "json").output.contains("CREATE TABLE"))
    #expect(try show(database, "--at", "sqlite_master.sql").output.contains("> sql = CREATE TABLE"))
  }

  @Test func aLongTableLosesNoRow() throws {
    let keyed = "CREATE TABLE keyed(a PRIMARY KEY, b) WITHOUT ROWID;"
    let sql =
      Self.notes + keyed + SQLiteBuilder.insert(4000, into: "notes", "n, NULL, 'n' || n")
      + SQLiteBuilder.insert(3000, into: "keyed", "n, 'k' || n")
    let words = try show(SQLiteBuilder(sql).database, "--live").output.split(separator: "\n").compactMap {
      $0.split(separator: " ").last.map(String.init)
    }
    #expect(words.filter { Int($0.dropFirst()) != nil } == (1...4000).map { "n\($0)" } + (1...3000).map { "k\($0)" })
  }

  #if os(Linux)
    @Test func aTableFitsTheTerminalAndBinaryStaysOffIt() throws {
      let body = String(repeating: "word ", count: 30) + "end"
      let database = try SQLiteBuilder(Self.notes + "INSERT INTO notes VALUES (1, 'one', '\(body)');").database
      let folder = try TemporaryFolder(["a": database])
      func onTerminal(_ options: String) throws -> String {
        try Run(
          shell: "TERM=xterm script -qec \"stty cols 40; $ATREST show '\(folder["a"])' \(options) 2>&1\" /dev/null"
        ).output
      }
      let lines = try onTerminal("").split(whereSeparator: \.isNewline).filter { !$0.hasPrefix("Left out") }
      #expect(lines.allSatisfy { $0.count <= 40 })
      #expect(lines.joined().filter { $0 != " " }.hasSuffix(body.filter { $0 != " " }))
      #expect(try onTerminal("--raw").contains("not for a terminal"))
    }
  #endif

  @Test func showsRequestsAndCookies() throws {
    let exchanges = [
      ExchangeFixture("https://a.example/in", sent: "pw=1", received: "ok"), ExchangeFixture("https://a.example/b"),
    ]
    #expect(
      try show(ExchangeFixture.database(exchanges)).output
        == "POST https://a.example/in   200\n  request body = pw=1\n  response body = ok\n\nGET https://a.example/b   200\n"
    )
    let jar = CookieFixture.file(pages: [[CookieFixture(domain: "a.example", name: "sid", value: "abc")]])
    #expect(try show(jar).output.contains("a.example  sid   Secure, HttpOnly  2029-07-09 16:00  abc    /"))
    #expect(try show(jar, "--at", "a.example > sid").output.contains("> sid = abc   (flags: Secure, HttpOnly; expires"))
  }

  @Test func deletedValuesAreLinesUnlessOnlyLiveOnesAreWanted() throws {
    let ledger = "\(sampleContainer)/Library/Application Support/Ledger.sqlite"
    let lines = try Run("show", ledger).output.split(separator: "\n")
    #expect(lines.contains { $0.hasPrefix("deleted: ") && $0.hasSuffix("4111 1173 0592 8467") })
    let live = try Run("show", ledger, "--live").output
    #expect(live.contains("Coffee") && !live.contains("deleted") && !live.contains("Z_OPT"))
  }

  @Test func onePlaceIsMarkedAndBounded() throws {
    let json = "{\"user\": {" + (0..<5000).map { "\"k\($0)\": \($0)" }.joined(separator: ",") + "}}"
    let one = try show(json.bytes.gzipped, "--at", "user>k2500").output.split(separator: "\n")
    #expect(one.count <= 30 && one.filter { $0.hasPrefix(">") } == ["> k2500 = 2500"])
    #expect(one.prefix(2) == ["gzip › user", "  … 2,495 more values"])
    let all = try show(json.bytes, "--at", "user")
    #expect(all.output.count { $0 == "\n" } <= 30 && all.output.hasSuffix("  … 4,976 more values\n"))
    #expect(try show(json.bytes, "--at", "user", "--lines").output.count { $0 == "\n" } == 5000)
  }

  @Test(arguments: ["user > nmae", "name"]) func aPlaceThatIsNotThereHasNearOnes(location: String) throws {
    let run = try show(#"{"user": {"name": "wren"}}"#.bytes, "--at", location)
    #expect(run.status == 2 && run.output.isEmpty && run.errors.contains("near it: 'user › name'"))
  }

  @Test func writesANestedValueWhole() throws {
    let packed = #"{"a": "some text"}"#.bytes.gzipped
    let line = [UInt8](repeating: 0x2E, count: 7000) + [0x0A]
    let text = Array(repeatElement(line, count: 1400).joined())
    let plist: PlistValue = ["user": ["avatar": .data(Self.jpeg), "state": .data(packed)], "log": .data(text.gzipped)]
    let (input, out) = (try TemporaryFolder(["a": plist.binary]), try TemporaryFolder())
    func raw(_ options: String...) throws -> [UInt8]? {
      let run = try Run(program: Run.executable, ["show", input["a"], "--raw", "-o", out["value"]] + options)
      return run.status == 0 ? FileManager.default.contents(atPath: out["value"]).map(Array.init) : nil
    }
    #expect(try raw("--at", "user › avatar") == Self.jpeg)
    #expect(try raw("--at", "user › state") == packed)
    #expect(try raw("--at", "user › state › gzip") == #"{"a": "some text"}"#.bytes)
    #expect(try raw("--at", "log › gzip")?.elementsEqual(text) == true)
    #expect(try raw() == plist.binary)
    #expect(try raw("--at", "user") == nil)
  }

  @Test func aFlawedJPEGIsWrittenWithAWarning() throws {
    // Of its 64 blocks, the data has four.
    let oneCode = "01" + String(repeating: "00", count: 16)
    let segments = [
      "ffd8", "ffdb004300" + String(repeating: "01", count: 64), "ffc0000b080040004001011100", "ffc4001400" + oneCode,
      "ffc4001410" + oneCode, "ffda0008010100003f00", "00", "ffd9",
    ]
    let out = try TemporaryFolder()
    let run = try show([UInt8](hexDigits: segments.joined()), "--png", out["a.png"])
    #expect(run.status == 0 && run.errors.contains("some of its pixels may be missing"))
    #expect(FileManager.default.contents(atPath: out["a.png"])?.starts(with: [0x89, 0x50]) == true)
  }

  @Test func aWordListAndAHashAreShownAsTheyAreStored() throws {
    let words = "absorb carbon dolphin effort fabric gadget harbor island jungle kitten ladder magnet"
    let list = PlistValue.dictionary([("phrase", .array(words.split(separator: " ").map { .string(String($0)) }))])
    #expect(try show(list.binary, "--at", "phrase › word list").output.contains(" = \(words)\n"))
    let hash = "3667F3FD7A9AF2C2AE7A62675480AB22A860D125"
    #expect(try show(hash.bytes, "--at", "hex › SHA-1 hash").output.contains(hash))
  }

  @Test func rawRefusesSeveralValuesAndAnOutputInTheContainer() throws {
    let database = try SQLiteBuilder(Self.notes + "INSERT INTO notes VALUES (1, 'a', 'x'), (2, 'b', 'y');").database
    #expect(
      try show(database, "--at", "notes.body", "--raw").errors.contains("'notes.body (row 1)', 'notes.body (row 2)'"))
    let folder = try TemporaryFolder(["Library/a": "x".bytes])
    #expect(try Run("show", folder["Library/a"], "--raw", "-o", folder["Library/b"]).errors.contains("never changed"))
  }
}
