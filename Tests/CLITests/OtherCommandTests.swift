import TestSupport
import Testing

@Suite struct OtherCommandTests {
  @Test func listsFilesWithFormatAndExposure() throws {
    let lines = try Run("ls", sampleContainer).output.split(separator: "\n")
    let database = try #require(lines.first { $0.hasSuffix("Library/Application Support/Ledger.sqlite") })
    #expect(database.contains("SQLite") && database.contains("  backed up") && database.contains("class unknown"))
    #expect(lines.contains { $0.hasSuffix("ledger.log") && $0.contains("not backed up") })
  }

  @Test func filtersFilesByClassAndBackupStatus() throws {
    let open = try Run("ls", "\(samplesPath)/backup", "--app", "com.example.pocketledger", "--class", "none").output
    #expect(open.split(separator: "\n").count == 2 && open.contains("group.com.example.pocketledger.plist"))
    let saved = try Run("ls", sampleContainer, "--backed-up", "--evidence", "\(samplesPath)/backup").output
    #expect(saved.contains("class completeUntilFirstUserAuthentication") && !saved.contains("Caches"))
  }

  @Test func takesABackupsPasswordFromAFileTheEnvironmentOrAPrompt() throws {
    var backup = BackupBuilder(password: " pä ss")
    backup.add("AppDomain-com.example.app", "Documents/a", "inside".bytes)
    let (folder, other) = (try TemporaryFolder(backup.build()), try TemporaryFolder(["pw": "\u{FEFF} pä ss\r\n".bytes]))
    #expect(try Run("show", folder.path, "Documents/a", "--password-file", other["pw"]).output == "inside\n")
    #expect(
      try Run("show", folder.path, "Documents/a", environment: ["ATREST_BACKUP_PASSWORD": " pä ss"]).output
        == "inside\n")
    #expect(try Run("show", folder.path, "Documents/a").status == 2)
    #if os(Linux)
      // `script` provides the terminal. The password is typed only once the prompt shows.
      let typist = "until grep -qs Password '\(other["log"])'; do sleep 0.1; done; echo ' pä ss'"
      let run = try Run(
        shell: "(\(typist)) | script -qfec \"$ATREST show '\(folder.path)' Documents/a\" '\(other["log"])'")
      #expect(run.output == "Password of the encrypted backup: \r\ninside\r\n")
    #endif
  }

  @Test func hashesOnRequest() throws {
    let folder = try TemporaryFolder(["a": "abc".bytes])
    #expect(try Run("ls", folder.path, "--hash").output.contains("ba7816bf8f01cfea414140de5dae2223b00361a396177a9c"))
  }

  @Test func showsALocatedValueALine() throws {
    let folder = try TemporaryFolder([
      "a": #"{"user": {"name": "an ordinary sentence", "bell": "\u0007"}, "n": 7}"#.bytes.gzipped
    ])
    let expected = "gzip › user › name = an ordinary sentence\ngzip › user › bell = \\u{7}\ngzip › n = 7\n"
    #expect(try Run("show", folder.path, "a").output == expected)
    #expect(try Run("show", folder["a"]).output == expected)
    #expect(try Run("show", folder.path, "b").status == 2)
  }

  @Test(arguments: ["json", "csv", "env"]) func madeSeedsCanBeReadBack(format: String) throws {
    let folder = try TemporaryFolder()
    let path = folder["seeds.\(format)"]
    #expect(try Run("seeds", "-o", path).status == 0)
    let run = try Run("scan", path, "--seeds", path, "--no-detect")
    #expect(run.status == 1 && run.output.contains(" in 9 places"))
    #expect(try Run("seeds", "-o", path).status == 2)
  }

  @Test func helpHasExamples() throws {
    #expect(try Run("--help").output.contains("atrest scan container --seeds seeds.json"))
    #expect(try Run("scan", "--help").output.contains("--fail-on SEVERITY"))
    #expect(try Run("scna").errors.contains("did you mean 'scan'?"))
  }
}
