import TestSupport
import Testing

@Suite struct ChangesTests {
  private func run(_ before: [String: [UInt8]], _ after: [String: [UInt8]], _ options: String = "-f json") throws -> Run
  {
    let folders = [try TemporaryFolder(before), try TemporaryFolder(after)]
    return try withExtendedLifetime(folders) {
      try Run(shell: "$ATREST changes \(folders[0].path) \(folders[1].path) \(options)")
    }
  }

  private func changes(from before: [UInt8], to after: [UInt8]) throws -> [String] {
    try run(["Documents/f": before], ["Documents/f": after]).fields("change", "location", "before", "value")
  }

  private func files(_ sql: String) throws -> [String: [UInt8]] {
    Dictionary(uniqueKeysWithValues: try SQLiteBuilder(sql).files(at: "Documents/a.db").map { ($0.path, $0.bytes) })
  }

  @Test func aPlistIsComparedByKeyWhateverItsEncoding() throws {
    let before: PlistValue = ["a": 1, "b": "x", "on": true, "gone": "y"]
    let reordered: PlistValue = ["gone": "y", "on": true, "b": "x", "a": 1]
    let after: PlistValue = ["a": 2, "b": "x", "on": true, "new": "z"]
    #expect(try changes(from: before.binary, to: reordered.xml).isEmpty)
    #expect(try changes(from: before.binary, to: after.binary) == ["removed|gone||y", "changed|a|1|2", "added|new||z"])
  }

  @Test func anInsertionChangesNothingAfterIt() throws {
    #expect(try changes(from: "a\nb\nc\n".bytes, to: "a\nnew\nb\nc\n".bytes) == ["added|line 2||new"])
    let before = #"[{"id": "a", "n": 1}, {"id": "b", "n": 2}]"#
    let after = #"[{"id": "new", "n": 7}, {"id": "a", "n": 5}, {"id": "b", "n": 2}]"#
    #expect(
      try changes(from: before.bytes, to: after.bytes) == [
        "added|[0] › id||new", "added|[0] › n||7", "changed|[1] › n|1|5",
      ])
  }

  @Test func aRenumberedCacheEntryIsTheSame() throws {
    let kept = ExchangeFixture("https://example.com/kept", received: "same")
    let before = try ExchangeFixture.database([kept])
    let found = try changes(
      from: before, to: ExchangeFixture.database([ExchangeFixture("https://example.com/new"), kept]))
    #expect(!found.isEmpty && found.allSatisfy { $0.hasPrefix("added|GET https://example.com/new") })
  }

  @Test(arguments: ["", "WITHOUT ROWID"])
  func rowsAreComparedWhole(table: String) throws {
    let start = "CREATE TABLE t(who PRIMARY KEY, flag) \(table); INSERT INTO t VALUES ('a', 0), ('b', 1), ('c', 0);"
    let run = try run(files(start), files(start + "DELETE FROM t WHERE who = 'a'; UPDATE t SET flag = 1 - flag;"))
    #expect(try run.fields("change", "before", "value") == ["removed||a", "removed||0", "changed|1|0", "changed|0|1"])
  }

  @Test func aDeletedRowSaysWhetherItIsRecoverable() throws {
    let start = "CREATE TABLE t(v); INSERT INTO t VALUES ('first row'), ('the session token'), ('last row');"
    let delete = "DELETE FROM t WHERE rowid = 2;"
    #expect(try run(files(start), files(start + delete), "").output.hasSuffix("= the session token   (recoverable)\n"))
    let wiped = try files(start + "PRAGMA secure_delete = ON;" + delete)
    #expect(try run(files(start), wiped, "").output.hasSuffix("- t.v (row 2) = the session token\n"))
  }

  @Test func aCheckpointIsNoChange() throws {
    let start =
      "PRAGMA journal_mode = WAL; CREATE TABLE t(v); INSERT INTO t VALUES ('kept'), ('old'); DELETE FROM t WHERE rowid = 2;"
    let run = try run(files(start), files(start + "PRAGMA wal_checkpoint(TRUNCATE);"), "")
    #expect(run.output == "No changes.\n" && run.status == 0)
  }

  @Test func wholeFilesAreOneLineAndAnAddedOneShowsItsValues() throws {
    let before = ["Documents/gone": "x".bytes, "Documents/raw": [0, 1, 2], "Documents/same": #"{"left": "t"}"#.bytes]
    var after = ["Documents/new": #"{"token": "t"}"#.bytes, "Documents/raw": [0, 1, 3]]
    after["Documents/same"] = before["Documents/same"]
    let wanted = [
      "removed|Documents/gone|", "added|Documents/new|", "added|Documents/new|token", "changed|Documents/raw|",
    ]
    #expect(try run(before, after).fields("change", "path", "location") == wanted)
    #expect(try run(before, after, "--unchanged").output.hasSuffix("    = left = t\n"))
  }

  @Test func wrappedBase64ThatDecodesToNothingKnownStillChangesItsFile() throws {
    func plist(seed: UInt64) -> [UInt8] {
      var random = SeededRandom(seed: seed)
      return PlistValue.dictionary([("pem", .string((0..<3).map { _ in random.bytes(48).base64 + "\n" }.joined()))])
        .binary
    }
    #expect(try changes(from: plist(seed: 1), to: plist(seed: 2)).map { $0.prefix(9) } == ["changed||"])
  }

  @Test func whatCannotBeReadIsNotRemoved() throws {
    let plist: PlistValue = ["token": "a long enough session token"]
    let run = try run(["Documents/p": plist.binary], ["Documents/p": Array(plist.binary.dropLast(9))])
    #expect(try run.fields("change", "location") == ["changed|"])
    #expect(run.status == 3 && run.errors.contains("Documents/p (damaged)"))
  }

  @Test func containersPairUpUnderOtherFolders() throws {
    func copy(_ folders: [String], token: String) -> [String: [UInt8]] {
      var files: [String: [UInt8]] = [:]
      for (folder, id) in zip(folders, ["com.example.one", "com.example.two"]) {
        let metadata: PlistValue = ["MCMMetadataIdentifier": .string(id), "MCMMetadataContentClass": 2]
        files["\(folder)/.com.apple.mobile_container_manager.metadata.plist"] = metadata.binary
        files["\(folder)/Documents/f"] = (id.hasSuffix("one") ? token : "same").bytes
      }
      return files
    }
    let run = try run(copy(["A", "B"], token: "old"), copy(["D", "C"], token: "new"))
    #expect(try run.fields("container", "path", "before", "value") == ["com.example.one|Documents/f|old|new"])
  }

  @Test func keychainItemsAreComparedOnlyIfBothCopiesHaveADump() throws {
    let app = [
      "app/Documents/f": "x".bytes, "app/Library/Preferences/com.example.app.plist": PlistValue.dictionary([]).binary,
    ]
    func copy(_ dump: [UInt8]) -> [String: [UInt8]] { app.merging(["keychain.json": dump]) { $1 } }
    let before = copy(keychainDump(["ann": "one"]))
    let changed = try run(before, copy(keychainDump(["ann": "two"], accessibility: "Always"))).fields("change", "value")
    #expect(changed == ["changed|two", "changed|kSecAttrAccessibleAlways"])
    #expect(try run(before, copy("[]".bytes)).fields("change", "value").contains("removed|one"))
    let undumped = try run(before, app)
    #expect(undumped.output.isEmpty && undumped.status == 3 && undumped.errors.contains("not compared"))
  }

  @Test func aValueThatCameAndWentIsMentioned() throws {
    let table = "PRAGMA secure_delete=OFF; CREATE TABLE t(a TEXT); INSERT INTO t VALUES ('what is kept');"
    let run = try run(
      files(table), files(table + "INSERT INTO t VALUES ('Tamarind4471kestrel'); DELETE FROM t WHERE rowid = 2;"))
    #expect(run.status == 0 && run.output.isEmpty && run.errors.contains("it has new deleted data"))
  }

  @Test func aKeyWithoutValuesIsNotOverlooked() throws {
    #expect(
      try changes(from: #"{"a": {"ann": {}}}"#.bytes, to: #"{"a": {"bob": {}}}"#.bytes).map { $0.prefix(7) } == [
        "changed"
      ])
  }

  @Test func anEmptiedKeychainHasLostItsItems() throws {
    let folder = try TemporaryFolder(["a.json": keychainDump(["session": "Tamarind4471"]), "b.json": "[]\n".bytes])
    let run = try Run("changes", folder["a.json"], folder["b.json"], "-f", "json")
    #expect(try run.status == 0 && run.fields("change", "value").contains("removed|Tamarind4471"))
  }

  @Test func aLoneContainerSaysNothingOfTheAppsGroup() throws {
    let run = try Run("changes", "\(samplesPath)/backup", sampleContainer)
    #expect(run.output == "No changes.\n" && run.errors.contains("group.com.example.pocketledger: not compared"))
  }
}
