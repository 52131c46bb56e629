import Foundation
import TestSupport
import Testing

extension Run {
  /// Some fields of each line of JSON, joined by `|`.
  func fields(_ names: String...) throws -> [String] {
    try output.split(separator: "\n").map { line in
      let object = try #require(JSONSerialization.jsonObject(with: Data(line.utf8)) as? [String: Any])
      return names.map { object[$0] as? String ?? "" }.joined(separator: "|")
    }
  }
}

func keychainDump(_ items: KeyValuePairs<String, String>, accessibility: String = "WhenUnlocked") -> [UInt8] {
  let objects = items.map { account, data in
    """
    {"access_control": "None", "accessible_attribute": "kSecAttrAccessible\(accessibility)", "account": "\(account)",
     "data": "\(data)", "entitlement_group": "ABCDE12345.com.example.app", "item_class": "kSecClassGenericPassword"}
    """
  }
  return "[\(objects.joined(separator: ",\n"))]\n".bytes
}

@Suite struct GrepTests {
  private func grep(_ options: String, in files: [String: [UInt8]]) throws -> Run {
    let folder = try TemporaryFolder(files)
    return try withExtendedLifetime(folder) { try Run(shell: "cd \(folder.path) && $ATREST grep \(options)") }
  }

  private func matches(of pattern: String, in file: [UInt8]) throws -> [String] {
    try grep("'\(pattern)' f --format json", in: ["f": file]).fields("location", "value", "state")
  }

  @Test(arguments: [
    ("-c user", "3\n"), ("-ic user", "4\n"), ("-wo user", "user\nuser\n"), ("-x user", "line 1:user\n"),
    ("-m1 -ie USER.ID", "line 2:user.id=7 -x\n"), ("-Fo -euser -e user.id -m2", "user\nuser.id\n"),
    ("-io ärger", "ÄRGER\n"), ("-o '^\\w+$'", "user\nusers\n"), ("-e -x -Hno", "a:-x\n"), ("-oe --help", "--help\n"),
    ("-c ''", "4\n"), ("'^(?=.*id)(?=.*7)'", "line 2:user.id=7 -x\n"), ("-o 'z*'  -m1", "user\n"),
    ("-o 'id[^#]*'", "id=7 -x\n"), ("-o '7 -x\\nusers'", "7 -x\\nusers\n"), ("-l user", "a\n"), ("-q user", ""),
    ("-f patterns -o", "id\nusers\n"), ("--colour=always -o users", "\u{1B}[01;31musers\u{1B}[m\n"),
  ])
  func flagsMeanWhatTheyDoInGrep(options: String, output: String) throws {
    let text = "user\nuser.id=7 -x\nusers\r\nÄRGER User --help\n"
    let run = try grep("\(options) a", in: ["a": text.bytes, "patterns": "id\nusers\n".bytes])
    #expect(run.output == output && run.status == 0 && run.errors.isEmpty)
  }

  @Test(arguments: [
    ("-v x .", "no option -v"), ("-iA3 x .", "no option -A"), ("'(' .", "not valid"), ("x", "name a file"),
    ("-f json x .", "--format json"), ("x missing", "missing"), ("'(a+)+$' .", "backtracks too much"),
  ])
  func aMistakeIsExplained(options: String, message: String) throws {
    let run = try grep(options, in: ["a": (String(repeating: "a", count: 60) + "!").bytes])
    #expect(run.status == 2 && run.errors.contains(message))
  }

  @Test func filesArePickedAndListed() throws {
    let files = ["d/a.txt": "hit".bytes, "d/b.log": "hit".bytes, "d/c.txt": "no".bytes, "d/x/hit": "no".bytes]
    #expect(try grep("-l hit d", in: files).output == "d/a.txt\nd/b.log\nd/x/hit\n")
    #expect(try grep("-L hit d/", in: files).output == "d/c.txt\n")
    #expect(try grep("-c hit d --include '*.txt'", in: files).output == "d/a.txt:1\nd/c.txt:0\n")
    #expect(try grep("-rh hit --exclude-dir x --exclude a.txt", in: files).output == "line 1:hit\n")
    #expect(try grep("x/h d", in: files).output == "d/x/hit:file name:x/hit\n")
    #expect(try grep("absent d", in: files).status == 1)
    #expect(try grep("-h", in: files).output.hasPrefix("Usage: atrest grep"))
  }

  @Test func aGreedyMatchIsPrintedOnceForEachRowWithItsState() throws {
    let database = try SQLiteBuilder(
      """
      CREATE TABLE t(name, mail, town);
      INSERT INTO t VALUES ('Ann', 'ann@example.com', 'Leeds'), ('Bo', 'gone@example.com', 'York'),
        ('Cy', 'ann@example.com', 'Hull');
      DELETE FROM t WHERE name = 'Bo';
      """)
    let found = try matches(of: #"\w+@example\.\w+"#, in: database.database)
    #expect(found.prefix(2) == ["t.mail (row 1)|ann@example.com|live", "t.mail (row 3)|ann@example.com|live"])
    #expect(found.count == 3 && found[2].hasSuffix("|gone@example.com|deleted"))
    #expect(try grep("-c --live @example f", in: ["f": database.database]).output == "2\n")
  }

  @Test func oneMatchInAValueDoesNotHideAnotherBesideIt() throws {
    let file = [0, 1] + "some longer text with key1".bytes + [0, 1] + "key1".bytes + [0] + "key2".bytes + [0]
    #expect(try matches(of: "key.", in: file) == ["offset 2|key1|live", "offset 30|key1|live", "offset 35|key2|live"])
    let line = "key1 " + "also key1 here".bytes.base64 + "\n"
    #expect(try matches(of: "key.", in: line.bytes) == ["line 1 › base64|key1|live", "line 1|key1|live"])
  }

  @Test func escapedTextIsPrintedOnce() throws {
    #expect(
      try matches(of: #"https:[^"]+"#, in: #"{"u": "https:\/\/a.example"}"#.bytes) == ["u|https://a.example|live"])
    #expect(try matches(of: "name", in: "name=a%20b\n".bytes) == ["line 1|name|live"])
  }

  @Test func aKeyIsShownWithItsValueAndNumbersAreSearched() throws {
    let plist: PlistValue = ["hasToken": true, "pin": 4821]
    #expect(
      try grep("-i -e token -e '^4821$' f", in: ["f": plist.binary]).output == "hasToken:hasToken = true\npin:4821\n")
  }

  @Test func theCachesWordForNoneIsPrintedOnce() throws {
    let none = "__CFURLRequestNullTokenString__\n"
    #expect(
      try matches(of: "Token", in: (none + none + "myToken\n").bytes) == ["line 1|Token|live", "line 3|Token|live"])
  }

  @Test func bytesThatAreNoTextCanBeSearchedFor() throws {
    #expect(try matches(of: #"\xFF\xD8."#, in: [0, 0xFF, 0xD8, 0xFE]) == ["offset 1|<ffd8fe>|live"])
  }

  @Test func aMatchAcrossTwoWindowsOfOneLongLineIsFound() throws {
    let line =
      [UInt8](repeating: 0x2E, count: (8 << 20) - 4) + "one two three".bytes + [UInt8](repeating: 0x2E, count: 99)
    let run = try grep("'one two three' f", in: ["f": line])
    #expect(run.output.count < 200 && run.output.split(separator: "\n").count == 1 && run.status == 0)
  }

  @Test func theOrderDoesNotDependOnTheJobs() throws {
    let long = (1...22_000).map { "hit \($0) \(String(repeating: ".", count: 170))\n" }.joined().bytes
    let files = ["a": long, "b": "hit".bytes, "c": long, "d": "hit".bytes]
    let one = try grep("-j1 hit . | cksum", in: files).output
    #expect(try grep("-j4 hit . | cksum", in: files).output == one)
    #expect(
      try grep("-j4 hit . | cut -d: -f1 | uniq -c | xargs", in: files).output == "22000 ./a 1 ./b 22000 ./c 1 ./d\n")
  }

  @Test func anEncryptedStoreIsOpenedWithTheAppsKeyOrElseNamed() throws {
    let store = try SQLCipherBuilder(
      "CREATE TABLE t(v); INSERT INTO t VALUES ('hidden');", passphrase: "open sesame", version: 2)
    var files = Dictionary(uniqueKeysWithValues: store.files(at: "Documents/a.db").map { ($0.path, $0.bytes) })
    let locked = try grep("hidden .", in: files)
    #expect(locked.status == 1 && locked.errors.contains("Documents/a.db (encrypted)"))
    files["Documents/settings.json"] = #"{"dbKey": "open sesame"}"#.bytes
    #expect(try grep("hidden .", in: files).output == "./Documents/a.db:t.v (row 1):hidden\n")
  }

  @Test func aKeychainDumpIsSearchedAsItemsAndAsText() throws {
    let files = ["dump.json": keychainDump(["ann": "secret-1"]) + "secret-2\n".bytes]
    let found = try grep("'secret-.' dump.json --format json", in: files).fields("container", "value")
    #expect(found == ["com.example.app|secret-1", "com.example.app|secret-2"])
    #expect(try grep("-l entitlement_group .", in: files).output == "./dump.json\n")
  }

  @Test(arguments: ["'.*pin=4821.*'", "'^pin='", "'4821$'", "-x 'pin=[^$]+1'", "-xF pin=4821"])
  func bytesThatAreNoTextHideNoMatch(pattern: String) throws {
    let files: [String: [UInt8]] = [
      "a.bin": [1, 0xFF, 0] + "pin=4821".bytes + [0, 3], "b.plist": (["k": "pin=4821"] as PlistValue).binary,
    ]
    #expect(try grep("-l \(pattern) .", in: files).output.split(separator: "\n").count == 2)
  }

  @Test func anEscapedAnchorIsText() throws {
    #expect(try grep(#"-ho '\^\$[$^]\Q^\E\p{^L}' ."#, in: ["a": "x^$$^1".bytes]).output == "^$$^1\n")
  }
}
