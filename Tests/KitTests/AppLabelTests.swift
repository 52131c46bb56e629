import AtRestKit
import TestSupport
import Testing

@Suite struct AppLabelTests {
  private func info(name: String) -> [UInt8] {
    let info: PlistValue = [
      "CFBundleIdentifier": .string(appID), "CFBundleDisplayName": .string(name), "CFBundleName": "Runner",
      "CFBundleShortVersionString": "4.2", "CFBundleVersion": "871",
    ]
    return info.binary
  }

  private func label(of files: [String: [UInt8]], input: String, evidence: String? = nil) throws -> [String?] {
    let folder = try TemporaryFolder(files)
    let report = try audit(path: folder[input]) { $0.evidence = evidence.map { [folder[$0]] } ?? [] }
    let app = try #require(report.containers.first { $0.id == appID })
    return withExtendedLifetime(folder) { [app.appName, app.appVersion] }
  }

  private let copy = ["in/app/\(metadataName)": metadata(appID), "in/app/Documents/a": [1]]

  @Test(arguments: [("\u{200E}Harbour", "Harbour"), (" ", "Runner"), ("For \(secret)", "For ‹token›")])
  func aBundleNamesItsApp(stored: String, shown: String) throws {
    let files = copy.merging(["in/H.app/Info.plist": info(name: stored)]) { $1 }
    #expect(try label(of: files, input: "in/app", evidence: "in/H.app") == [shown, "4.2 (871)"])
    #expect(try label(of: files, input: "in") == [shown, "4.2 (871)"])
    #expect(try label(of: files, input: "in/H.app") == [shown, "4.2 (871)"])
    #expect(try label(of: files, input: "in/app") == [nil, nil])
  }

  @Test func aBackupNamesItsApps() throws {
    var builder = BackupBuilder()
    builder.add("AppDomain-\(appID)", "Documents/a", [1])
    var files = copy
    for (path, bytes) in try builder.build() { files["backup/\(path)"] = bytes }
    let manifest: PlistValue = ["IsEncrypted": false, "Applications": [appID: ["CFBundleVersion": "871"]]]
    files["backup/Manifest.plist"] = manifest.binary
    #expect(try label(of: files, input: "backup") == [nil, "871"])

    let store: PlistValue = ["itemName": "Harbour", "bundleShortVersionString": "4.2", "bundleVersion": "4.2"]
    let info: PlistValue = ["Applications": [appID: ["iTunesMetadata": .data(store.binary)]]]
    files["backup/Info.plist"] = info.xml
    #expect(try label(of: files, input: "backup") == ["Harbour", "4.2"])
    #expect(try label(of: files, input: "in/app", evidence: "backup") == ["Harbour", "4.2"])
  }
}
