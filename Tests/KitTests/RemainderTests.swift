import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// The bytes of an input that its source has no use for are searched too.
@Suite struct RemainderTests {
  private static let files = [metadataName: metadata(appID), "Documents/a.txt": "nothing to see".bytes]
  private static let objectionDump = """
    [{"item_class": "kSecClassGenericPassword", "service": "login", "account": "ann", "access_control": "",
      "entitlement_group": "ABCDE12345.\(appID)", "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly",
      "create_date": "2024-01-02 03:04:05 +0000", "data": "some text", "dataHex": "736f6d652074657874"}]

    """
  private static let objectionTable = """
    Created                    Accessible                  ACL    Type      Account    Service    Data
    -------------------------  --------------------------  -----  --------  ---------  ---------  ---------
    2024-01-02 03:04:05 +0000  WhenUnlockedThisDeviceOnly  None   Password  ann        login      some text

    """
  private static let dumperText = """
    Generic Password
    ----------------
    Service: login
    Account: ann
    Entitlement Group: ABCDE12345.\(appID)
    Accessible Attribute: kSecAttrAccessibleWhenUnlockedThisDeviceOnly, protection level 2
    Keychain Data: some text

    """

  private static var tar: [UInt8] {
    var tar = TarBuilder()
    for (path, bytes) in files.sorted(by: { $0.key < $1.key }) { tar.add(path, bytes, xattrs: ["user.a": "b"]) }
    tar.addSymlink("tmp/link", to: "elsewhere")
    return tar.bytes
  }

  private static let inputs: [String: [UInt8]] = [
    "zip": ZipBuilder(files).bytes, "tar": tar, "tar.gz": tar.gzipped, "tar.zst": tar.compressed(.zstd),
    "tar.xz": tar.compressed(.xz), "tar.bz2": tar.compressed(.bzip2), "objection's JSON": objectionDump.bytes,
    "objection's table": objectionTable.bytes, "keychain-dumper": dumperText.bytes,
  ]

  private func paths(in bytes: [UInt8]) throws -> [String] {
    try audit(file: "input", bytes).findings.filter { $0.seed != nil }.map(\.path)
  }

  private func notices(_ report: Report, usualGaps: Int = 0) -> Bool {
    report.findings.contains { $0.seed != nil } || !report.errors.isEmpty || report.gaps.count > usualGaps
  }

  /// The seed is put into the input at a random place, or over it, so a byte search finds it.
  @Test(arguments: inputs.keys.sorted()) func whateverAByteSearchFindsIsFoundOrIsAGap(kind: String) throws {
    let clean = try #require(Self.inputs[kind])
    let usualGaps = try audit(file: "input", clean).gaps.count
    // Damage to a zstd frame that has no checksum can decode to something else, and nothing shows it.
    let showsDamage = kind != "tar.zst"
    var random = SeededRandom(seed: 1)
    for _ in 0..<30 {
      var bytes = clean
      let start = Int.random(in: 0...bytes.count, using: &random)
      let end = showsDamage && Bool.random(using: &random) ? min(bytes.count, start + secret.count) : start
      bytes.replaceSubrange(start..<end, with: secret.bytes)
      #expect(try notices(audit(file: "input", bytes), usualGaps: usualGaps), "at \(start..<end)")
    }
  }

  @Test(arguments: 1...2 as ClosedRange<UInt64>) func whateverAByteSearchFindsInABackupIsNoticed(seed: UInt64) throws {
    var (backup, random) = (BackupBuilder(), SeededRandom(seed: seed))
    for (path, bytes) in Self.files { backup.add(appDomain, path, bytes) }
    let clean = try backup.build()
    #expect(try !notices(audit(clean)))
    let others = ["Snapshot/ab/\(String(repeating: "ab", count: 20))", "00/stray", "Info.plist", "Manifest.db-wal"]
    for path in clean.keys.sorted() + others {
      var files = clean
      let start = Int.random(in: 0...files[path, default: []].count, using: &random)
      files[path, default: []].insert(contentsOf: secret.bytes, at: start)
      #expect(try notices(audit(files)), "\(path) at \(start)")
    }
  }

  @Test(arguments: inputs.keys.sorted()) func whatFollowsAnInputIsSearched(kind: String) throws {
    #expect(try paths(in: #require(Self.inputs[kind]) + "\n$ echo \(secret)\n".bytes).count == 1)
  }

  @Test func aZipMemberThatTheDirectoryOmitsIsInflated() throws {
    var zip = ZipBuilder(Self.files)
    zip.add("Documents/old", String(repeating: secret, count: 9).bytes)
    zip.members[2].listings = 0
    #expect(try paths(in: zip.bytes) == ["unlisted zip members"])
  }

  @Test func aZipsCommentsAndExtraFieldsAreSearched() throws {
    var (commented, extended) = (ZipBuilder(Self.files), ZipBuilder(Self.files))
    commented.members[0].comment = secret
    extended.add("Documents/b", [1], extraFields: [0x7777: secret.bytes])
    #expect(try paths(in: commented.bytes) == [metadataName])
    #expect(try paths(in: extended.bytes) == ["zip headers and padding"])
  }

  @Test func aMembersNameAndContentAreReportedOnce() throws {
    let files = Self.files.merging(["Documents/\(secret)": [1], "tmp/b": secret.bytes]) { $1 }
    var tar = TarBuilder()
    for (path, bytes) in files { tar.add(path, bytes) }
    for archive in [ZipBuilder(files).bytes, tar.bytes, tar.bytes.gzipped] {
      #expect(try paths(in: archive).sorted() == ["Documents/‹token›", "tmp/b"])
    }
  }

  @Test func aRemainderWithoutFindingsIsNoContainer() throws {
    #expect(try audit(file: "input", Self.tar).containers.map(\.id) == [appID])
  }

  @Test func anEmptyArchiveOrDumpAloneIsAnError() throws {
    var tar = TarBuilder()
    tar.addFolder("empty")
    for bytes in [ZipBuilder().bytes, tar.bytes, "[INFO] No Generic Password Keychain items found.\n".bytes] {
      #expect(try audit(file: "input", bytes).verdict() == .failed)
    }
  }

  @Test func textAfterTheLastItemIsNotTakenForTheKeychain() throws {
    let report = try audit(file: "input", (Self.dumperText + "\n$ cat a\n\(secret)\n$ ls\n").bytes)
    #expect(report.findings.map { $0.concerns.contains(.keychain) } == [false] && report.verdict() != .clean)
  }

  @Test func whatReadingACaptureCanGarbleIsSearched() throws {
    let wide = try #require(ForeignEncoding.utf16LittleEndian.encode("\u{FEFF}" + Self.dumperText + "\n"))
    let repeated = Self.objectionDump.replacing(#""data": "some text""#, with: #""data": "a", "data": "\#(secret)""#)
    for bytes in [wide + secret.bytes, (Self.dumperText + "\n\u{1B}[\(secret)").bytes, repeated.bytes] {
      #expect(try paths(in: bytes).count == 1)
    }
  }

  @Test func theLastPartOfASplitZipIsRefused() throws {
    var bytes = ZipBuilder(Self.files).bytes
    bytes[bytes.count - 18] = 1
    #expect(try audit(file: "input.zip", bytes).errors.joined().contains("split zip"))
  }

  @Test func aBackupsFileThatLostItsContentIsAGap() throws {
    var backup = BackupBuilder()
    for (path, bytes) in Self.files { backup.add(appDomain, path, bytes) }
    var files = try backup.build()
    files[BackupBuilder.storedPath(appDomain, "Documents/a.txt")] = []
    #expect(try audit(files).gaps.map { "\($0.path) \($0.reason)" } == ["Documents/a.txt missing"])
  }

  @Test func aFileThatWasDecryptedInPlaceIsSearched() throws {
    var backup = BackupBuilder(password: "x")
    backup.add(appDomain, "Documents/a", secret.bytes)
    var files = try backup.build()
    files[BackupBuilder.storedPath(appDomain, "Documents/a")] = secret.bytes
    #expect(try audit(files) { $0.backupPassword = "x" }.findings.map(\.path) == ["Documents/a"])
  }
}
