import AtRestKit
import TestSupport
import Testing

@Suite struct ChecklistTests {
  private static let storage = "Unencrypted data in private storage"
  private static let keys = "Keys outside the keychain"
  private static let backups = "Data in backups"
  private static let flag = "Data where backups reach, flagged or not"
  private static let keychain = "Weakly guarded keychain items"
  private static let control = "Quince9902control"
  private static let damaged: [UInt8] = [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]

  private let app = [metadataName: metadata(appID), "Documents/a": control.bytes]

  /// Audits the app with more files, for the secret and for a control value that it holds.
  private func run(
    _ more: [String: [UInt8]] = [:], value: String = secret, configure: (inout Audit) -> Void = { _ in }
  ) throws -> Report {
    let seeds = [Seed(name: "it", value: value), Seed(name: "control", value: Self.control)]
    return try audit(app.merging(more) { $1 }, seeds: seeds) {
      $0.expected = ["control"]
      configure(&$0)
    }
  }

  /// The same, with one more input outside the app.
  private func run(beside name: String, _ bytes: [UInt8], value: String = secret) throws -> Report {
    let folder = try TemporaryFolder([name: bytes])
    return try withExtendedLifetime(folder) { try run(value: value) { $0.inputs.append(folder[name]) } }
  }

  private func titles(_ status: ChecklistItem.Status, in report: Report) -> [String] {
    report.checklist.filter { $0.status == status }.map(\.title)
  }

  private func provesAbsence(_ report: Report) -> Bool {
    ReportFormat.junit.render(report).contains(#"name="it is not stored"></testcase>"#)
  }

  @Test func aCleanCopyPassesOnlyWhatACopyCanShow() throws {
    let report = try run()
    #expect(titles(.pass, in: report) == [Self.storage, Self.keys, Self.backups, Self.flag])
    #expect(titles(.byHand, in: report).count == 3)
    #expect(provesAbsence(report))
  }

  @Test func aCleanBackupPassesOnlyTheBackupTest() throws {
    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", Self.control.bytes)
    let seeds = [Seed(name: "it", value: secret), Seed(name: "control", value: Self.control)]
    let report = try audit(backup.build(), seeds: seeds) { $0.expected = ["control"] }
    #expect(titles(.pass, in: report) == [Self.backups])
    #expect(!provesAbsence(report))
  }

  @Test func nothingPassesWithoutAWitnessThatTheTestRan() throws {
    let seeds = [Seed(name: "it", value: secret)]
    let unused = try audit(app, seeds: seeds)
    #expect(titles(.pass, in: unused) == [] && !provesAbsence(unused) && unused.verdict() == .clean)
    #expect(ReportFormat.text.render(unused).contains("Whether the test ran"))
    #expect(try titles(.pass, in: audit(app, seeds: [])) == [])

    let (same, earlier) = (try TemporaryFolder(app), try TemporaryFolder([metadataName: metadata(appID)]))
    #expect(try titles(.pass, in: audit(app, seeds: seeds) { $0.before = same.path }) == [])
    #expect(try titles(.pass, in: audit(app, seeds: seeds) { $0.before = earlier.path }).contains(Self.storage))
  }

  @Test func aSeedInTheContainersOwnNameIsNoWitness() throws {
    let folder = try TemporaryFolder(Dictionary(uniqueKeysWithValues: app.map { ("Harbour/\($0)", $1) }))
    let seeds = [Seed(name: "it", value: secret), Seed(name: "folder", value: "Harbour")]
    let report = try withExtendedLifetime(folder) { try audit(path: folder["Harbour"], seeds: seeds) }
    #expect(report.findings.contains { $0.path == "." } && titles(.pass, in: report) == [])
  }

  @Test func aGapOrAnExclusionHoldsBackOnlyTheTestsThatItBearsOn() throws {
    let inTmp = [try run(["tmp/z": Self.damaged]), try run(["tmp/z": [1]]) { $0.exclusions = ["tmp"] }]
    for report in inTmp {
      #expect(titles(.pass, in: report) == [Self.backups, Self.flag] && !provesAbsence(report))
    }
    #expect(try titles(.pass, in: run(["Documents/z": Self.damaged])) == [])
    #expect(try titles(.pass, in: run { $0.inputs.append("/missing") }) == [])
  }

  @Test(arguments: [false, true]) func nothingPassesOverAWeakMatch(isListed: Bool) throws {
    let report = try run(["tmp/a": inNoise("zXk3pq9Zz".bytes)], value: "Xk3pq9Z") { $0.listsWeakMatches = isListed }
    #expect(titles(.pass, in: report).filter { $0 != Self.keys } == [Self.backups, Self.flag])
    #expect(report.checklist[0].detail.contains("weak match") && !provesAbsence(report))
  }

  @Test func evidenceAndOtherInputsAssessMore() throws {
    let folder = try TemporaryFolder([
      "listing": #"{"path": "Documents/a", "protection": "complete"}"#.bytes,
      "capture": "Jan  5 10:00:00 iPhone x[1] <Notice>: y".bytes,
    ])
    let report = try run {
      $0.evidence = [folder["listing"]]
      $0.inputs.append(folder["capture"])
      $0.isSignedOut = true
    }
    let passed = Set(titles(.pass, in: report))
    #expect(passed.isSuperset(of: ["Protection class none", "Data in logs", "Data left after sign-out"]))
  }

  @Test func aFindingFailsItsTests() throws {
    #expect(try titles(.fail, in: run(["tmp/app.log": secret.bytes])) == [Self.storage, "Data in logs"])
  }

  @Test(arguments: ["memory_game.txt", "a.dmp", "dynamic-lexicon.dat", "com.apple.Pasteboard/a"])
  func noNameTakesAnAppsFileOutOfItsPrivateStorage(name: String) throws {
    #expect(try titles(.fail, in: run(["tmp/\(name)": secret.bytes])).contains(Self.storage))
  }

  @Test func memoryPassesOnlyOnADumpThatIsProvedToBeOne() throws {
    #expect(try !titles(.pass, in: run(beside: "memory.dmp", inNoise([]))).contains("Data in memory"))
    #expect(try titles(.pass, in: run(beside: "memory.dmp", inNoise(Self.control.bytes))).contains("Data in memory"))
  }

  @Test func anExclusionFlagFailsTheTestAgainstRelyingOnIt() throws {
    let folder = try TemporaryFolder(["l": #"{"path": "Documents/b", "excludedFromBackup": true}"#.bytes])
    let report = try run(["Documents/b": secret.bytes]) { $0.evidence = [folder["l"]] }
    #expect(titles(.fail, in: report) == [Self.storage, Self.flag] && titles(.pass, in: report).contains(Self.backups))
  }

  @Test(arguments: [
    ("ravito\0bokumesta\0", ChecklistItem.Status.fail), ("ravito\0", .notAssessed), ("other\0", .pass),
  ])
  func theKeyboardCacheIsSearchedForEachWord(words: String, status: ChecklistItem.Status) throws {
    let report = try run(beside: "dynamic-lexicon.dat", inNoise(words.bytes), value: "Bokumesta Ravito")
    #expect(titles(status, in: report).contains("Data in the keyboard cache"))
  }

  @Test func itemsThatABackupCannotOpenHoldBackOnlyTheKeychain() throws {
    let items = [6, 9].map { number -> PlistValue in
      let fields = ["agrp": "ABCDE12345.\(appID)", "svce": "s", "v_Data": Self.control]
      return ["v_Data": .data(keychainBlob(keyClass: number, classKey: BackupBuilder.classKey(number), fields: fields))]
    }
    var backup = BackupBuilder(password: "x")
    backup.add(appDomain, "Documents/a", [1])
    backup.add("KeychainDomain", "keychain-backup.plist", PlistValue.dictionary([("genp", .array(items))]).binary)
    let report = try audit(backup.build(), seeds: [Seed(name: "kept", value: Self.control)]) {
      $0.backupPassword = "x"
      $0.apps = [appID]
    }
    #expect(report.gaps.count == 1 && titles(.pass, in: report) == [Self.backups])
  }

  @Test func aStoreWhoseKeyLiesBesideItIsNoBetterThanAPlainOne() throws {
    var random = SeededRandom(seed: 3)
    let key = random.bytes(32)
    var hive = HiveBuilder(key: key)
    hive.put("grant", .string(secret))
    let given = try run(["tmp/a.hive": hive.bytes]) { $0.keys = [DecryptionKey(bytes: key)] }
    #expect(titles(.fail, in: given) == [])
    let beside = try run(["tmp/a.hive": hive.bytes, "tmp/Snapshots/k": key.hex.bytes]) { $0.detects = false }
    #expect(titles(.fail, in: beside) == [Self.storage])
    let excluded = try run(["tmp/a.hive": hive.bytes, "tmp/k": key.hex.bytes]) { $0.exclusions = ["tmp/k"] }
    #expect(excluded.gaps.map(\.reason) == [.encrypted])
  }

  @Test func whatTheTesterOrFinderWroteIsNoWitness() throws {
    let seeds = [Seed(name: "it", value: secret), Seed(name: "control", value: Self.control)]
    let unused = ["app/\(metadataName)": metadata(appID), "app/Documents/a": [1], "notes.txt": Self.control.bytes]
    #expect(try titles(.pass, in: audit(unused, seeds: seeds) { $0.expected = ["control"] }) == [])

    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", Self.control.bytes)
    let otherApp = [metadataName: metadata("org.other"), "Documents/z": [1]]
    let viewed = app.merging([".DS_Store": [1]]) { $1 }
    for (earlier, later) in [(app, viewed), (otherApp, app), (try backup.build(), app.merging(["tmp/b": [1]]) { $1 })] {
      let folder = try TemporaryFolder(earlier)
      let report = try withExtendedLifetime(folder) { try audit(later) { $0.before = folder.path } }
      #expect(titles(.pass, in: report) == [])
    }
  }

  @Test func aRemovedFileIsAWitness() throws {
    let earlier = try TemporaryFolder(app.merging(["tmp/session": [1]]) { $1 })
    let report = try withExtendedLifetime(earlier) { try audit(app) { $0.before = earlier.path } }
    #expect(titles(.pass, in: report).contains(Self.storage))
  }

  @Test(arguments: ["loose/a.txt", "\(appDomain)/Documents/a"]) func aPartOfAnAppProvesNoAbsence(path: String) throws {
    let folder = try TemporaryFolder([path: Self.control.bytes])
    let seeds = [Seed(name: "it", value: secret), Seed(name: "control", value: Self.control)]
    let report = try withExtendedLifetime(folder) {
      try audit(path: folder[String(path.prefix { $0 != "/" })], seeds: seeds) { $0.expected = ["control"] }
    }
    #expect(!provesAbsence(report) && !titles(.pass, in: report).contains(Self.storage))
  }

  @Test func aBackupBesideTheCopyTakesNoPassAway() throws {
    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", Self.control.bytes)
    let folder = try TemporaryFolder(backup.build())
    let report = try withExtendedLifetime(folder) { try run { $0.inputs.append(folder.path) } }
    #expect(titles(.pass, in: report).contains(Self.storage) && provesAbsence(report))
  }

  @Test(arguments: [appID, "org.other"]) func theKeychainPassesOnlyOnTheAppsOwnItems(owner: String) throws {
    let dump = """
      [{"item_class": "kSecClassGenericPassword", "entitlement_group": "ABCDE12345.\(owner)", "dataHex": "78",
        "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly"}]
      """
    #expect(try titles(.pass, in: run(beside: "dump", dump.bytes)).contains(Self.keychain) == (owner == appID))
  }
}
