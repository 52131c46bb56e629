import AtRestKit
import Foundation
import TestSupport
import Testing

let metadataName = ".com.apple.mobile_container_manager.metadata.plist"

func metadata(_ id: String, contentClass: Int = 2) -> [UInt8] {
  """
  <?xml version="1.0"?><plist version="1.0"><dict><key>MCMMetadataIdentifier</key><string>\(id)</string>
  <key>MCMMetadataContentClass</key><integer>\(contentClass)</integer></dict></plist>
  """.bytes
}

@Suite struct ContainerTests {
  @Test func isNamedByItsMetadataThenItsPreferencesThenItsFolder() throws {
    var files = ["Documents/a": [UInt8(1)]]
    #expect(try audit(files).containers.map(\.id) == ["container"])
    for name in ["com.example.app", "com.example.app.settings", "com.apple.EmojiCache", "com.google.gmp.measurement"] {
      files["Library/Preferences/\(name).plist"] = [1]
    }
    #expect(try audit(files).containers.map(\.id) == ["com.example.app"])
    files[metadataName] = metadata("com.example.recorded")
    #expect(try audit(files).containers.map(\.id) == ["com.example.recorded"])
  }

  @Test(arguments: [
    ("Documents/a", true), ("Documents/Caches/a", true), ("Library/Application Support/Caches/a", true),
    ("Library/CachesOld/a", true), ("Library/Caches/a", false), ("Library/SplashBoard/a", false), ("tmp/a", false),
    ("loose", false), ("Library/Preferences/a.plist.Xy12abc", false), ("SystemData/a", false),
  ])
  func backupStatusFollowsThePath(path: String, isBackedUp: Bool) throws {
    let finding = try #require(audit([metadataName: metadata("com.example.app"), path: secret.bytes]).findings.first)
    #expect(finding.backup.status == (isBackedUp ? .included : .excluded))
    #expect(finding.backup.basis == .inferred)
    #expect(finding.severity == (isBackedUp ? .high : .medium))
    #expect(finding.protection.class == .unknown)
    #expect(finding.protection.expected == .completeUntilFirstUserAuthentication)
  }

  @Test func aGroupsWholeRootIsBackedUp() throws {
    let report = try audit([metadataName: metadata("group.example", contentClass: 7), "loose": secret.bytes])
    #expect(report.containers.map(\.kind) == [.group])
    #expect(report.findings.map(\.backup.status) == [.included])
  }

  @Test func filesOutsideAnyContainerAreAuditedWithoutAGuess() throws {
    let report = try audit(["notes/.hidden": secret.bytes, "a/b/\(metadataName)": metadata("com.example.app")])
    #expect(report.containers.map(\.kind) == [.app, .folder])
    #expect(report.findings.map(\.path) == ["notes/.hidden"])
    #expect(report.findings.map(\.backup.status) == [.unknown])
  }

  @Test func auditsASingleFile() throws {
    let folder = try TemporaryFolder(["one.txt": secret.bytes, "two.txt": secret.bytes])
    #expect(try audit(path: folder["one.txt"]).findings.map(\.path) == ["one.txt"])
  }

  @Test func symlinksAndPipesAreNeitherOpenedNorGaps() throws {
    let folder = try TemporaryFolder(["outside": secret.bytes, "in/file": [1]])
    try FileManager.default.createSymbolicLink(atPath: folder["in/link"], withDestinationPath: folder["outside"])
    try FileManager.default.createSymbolicLink(atPath: folder["in/loop"], withDestinationPath: "..")
    #expect(mkfifo(folder["in/pipe"], 0o600) == 0)
    let report = try audit(path: folder["in"])
    #expect(report.verdict() == .clean && report.gaps.isEmpty)
    #expect(report.containers.map(\.files) == [1])
  }

  @Test func anEmptyOrMissingInputFailsTheRunButNotTheOtherInputs() throws {
    let (empty, blank) = (try TemporaryFolder(), try TemporaryFolder(["Documents/a": []]))
    let report = try audit(["a": secret.bytes]) { $0.inputs += [empty.path, blank.path, empty["typo"]] }
    #expect(report.errors.count == 3)
    #expect(report.findings.count == 1)
    #expect(report.verdict() == .failed)
  }

  @Test func aControlValueMustBeFoundAndFailsNothing() throws {
    #expect(try audit(["a": secret.bytes]) { $0.expected = ["token"] }.verdict() == .clean)
    #expect(try audit(["a": [1]]) { $0.expected = ["token"] }.verdict() == .failed)
    #expect(throws: AuditError.self) { try audit(["a": [1]]) { $0.expected = ["typo"] } }
  }

  @Test func theNumberOfJobsChangesNothing() throws {
    let folder = try TemporaryFolder()
    for index in 0..<40 { try folder.write("Documents/\(index)", "line\n\(secret)".bytes.gzipped) }
    let serial = try audit(path: folder.path) { $0.jobs = 1 }
    #expect(serial.findings.count == 40)
    #expect(try serial == audit(path: folder.path) { $0.jobs = 8 })
  }
}
