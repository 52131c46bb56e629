import AtRestKit
import CPlatform
import TestSupport
import Testing

let exclusionAttribute = "com.apple.metadata:com_apple_backup_excludeItem"
let devicePath = "private/var/mobile/Containers/Data/Application/264C23B8-07B5-4B5D-8701-C020C301C151"

@Suite struct LayoutTests {
  private let container = [
    metadataName: metadata(appID), "Documents/a": secret.bytes, "Library/Private/b": secret.bytes,
  ]

  private func places(_ report: Report) -> [String] {
    report.findings.map { "\($0.container) \($0.path) \($0.backup.status) \($0.protection.class)" }.sorted()
  }

  @Test func readsAZipWithAnExclusionOnAFolderInAppleDouble() throws {
    let name = exclusionAttribute.bytes + [0]
    func words(_ values: UInt32...) -> [UInt8] { values.flatMap(\.bigEndianBytes) }
    var double = words(0x0005_1607, 0x0002_0000, 0, 0, 0, 0) + [0, 2]
    double += words(9, 50, 134, 2, 184, 0) + [UInt8](repeating: 0, count: 34)
    double += "ATTR".bytes + words(0, 184, 180, 4, 0, 0, 0, 1, 180, 4)
    double += [0, 0, UInt8(name.count)] + name
    double += [UInt8](repeating: 0, count: 184 - double.count)
    var zip = ZipBuilder(container, prefix: "dump/")
    zip.add("__MACOSX/dump/Library/._Private", double)
    #expect(
      try places(audit(file: "no-extension", zip.bytes)) == [
        "\(appID) Documents/a included unknown", "\(appID) Library/Private/b excluded unknown",
      ])
  }

  @Test func readsTheClassesInAGrayKeyZip64() throws {
    var zip = ZipBuilder(zip64: true)
    for (path, bytes) in container {
      zip.add("/\(devicePath)/\(path)", bytes, extraFields: [0x4B47: [1, 1, 4, 0, 0, 0]])
    }
    zip.add("/private/var/mobile/Library/Keyboard/x.dat", secret.bytes)
    #expect(
      try places(audit(file: "full.zip", zip.bytes) { $0.apps = [appID] }) == [
        "\(appID) Documents/a included unprotected", "\(appID) Library/Private/b included unprotected",
      ])
  }

  @Test func readsACompressedTarWithExtendedAttributesAndSidecarsInAnyOrder() throws {
    var tar = TarBuilder()
    for (path, bytes) in try databaseWithRowInLog().files(at: "Library/Private/app.db").reversed() {
      tar.add("\(devicePath)/\(path)", bytes)
    }
    tar.add("\(devicePath)/\(metadataName)", metadata(appID))
    tar.addFolder("\(devicePath)/Library", xattrs: [exclusionAttribute: "com.apple.MobileBackup"])
    for bytes in [tar.bytes, tar.bytes.gzipped, tar.bytes.compressed(.xz)] {
      let report = try audit(file: "dump", bytes)
      #expect(places(report) == ["\(appID) Library/Private/app.db excluded unknown"])
      #expect(report.findings.map(\.location) == ["notes.body (row 1)"])
    }
  }

  #if os(Linux)
    @Test func readsTheExtendedAttributesOfALiveFolder() throws {
      let folder = try TemporaryFolder(container)
      let result = setxattr(folder["Library"], "user.\(exclusionAttribute)", "x", 1, 0)
      let statuses = try audit(path: folder.path).findings.map(\.backup.status)
      withKnownIssue("this file system has no extended attributes") {
        #expect(statuses == [.included, .excluded])
      } when: {
        result != 0
      }
    }
  #endif

  @Test func readsAnXcodeExport() throws {
    let info: PlistValue = ["CFBundleIdentifier": .string(appID)]
    let report = try audit(["AppDataInfo.plist": info.xml, "AppData/tmp/a": secret.bytes])
    #expect(places(report) == ["\(appID) tmp/a excluded unknown"])
  }

  @Test func readsAnIMazingExportWithItsGroups() throws {
    let info: PlistValue = ["softwareVersionBundleId": .string(appID)]
    let files = [
      "iTunesMetadata.plist": info.binary, "Container/Documents/a": secret.bytes,
      "Container/AppGroups/group.x/b": secret.bytes,
    ]
    let report = try audit(file: "a.imazingapp", ZipBuilder(files).bytes)
    #expect(places(report) == ["\(appID) Documents/a included unknown", "group.x b included unknown"])
    #expect(report.notes.contains { $0.contains("never holds") })
  }

  @Test func findsContainersInASimulatorAndUsesTheInstalledBundle() throws {
    let base = "CoreSimulator/Devices/D1/data/Containers"
    let info: PlistValue = ["CFBundleIdentifier": .string(appID), "UIFileSharingEnabled": true]
    let report = try audit([
      "\(base)/Data/Application/A/\(metadataName)": metadata(appID),
      "\(base)/Data/Application/A/Documents/a": secret.bytes,
      "\(base)/Shared/AppGroup/B/\(metadataName)": metadata("group.\(appID)"),
      "\(base)/Shared/AppGroup/B/b": secret.bytes,
      "\(base)/Bundle/Application/C/My.app/Info.plist": info.binary,
    ])
    #expect(report.containers.map(\.kind) == [.bundle, .app, .group])
    #expect(report.findings.map(\.fileSharing) == [true, nil])
    #expect(report.notes.contains { $0.contains("simulator") })
  }

  @Test func aTruncatedArchiveIsAGapWhicheverAppIsPicked() throws {
    let report = try audit(file: "cut.zip", ZipBuilder(container).bytesWithoutDirectory) { $0.apps = [appID] }
    #expect(report.findings.count == 2)
    #expect(!report.gaps.isEmpty)
  }
}
