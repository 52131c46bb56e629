import AtRestKit
import TestSupport
import Testing

/// A keychain dump that the tester saved beside the containers.
@Suite struct DumpInFolderTests {
  private static let app = ["app/\(metadataName)": metadata(appID), "app/Documents/a": "text".bytes]

  private static func item(hex: String = secret.bytes.hex, owner: String = appID, label: String = "") -> String {
    """
    {"item_class": "kSecClassGenericPassword", "entitlement_group": "ABCDE12345.\(owner)", "dataHex": "\(hex)",
     "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly", "label": "\(label)"}
    """
  }

  private let dump = "[\(item())]".bytes

  private func places(_ report: Report) -> [String] {
    report.findings.filter { $0.seed != nil }.map { "\($0.concerns.contains(.keychain) ? "item" : "file") \($0.path)" }
  }

  @Test(arguments: ["keychain.json", "run 1/out.txt"]) func isAKeychain(path: String) throws {
    let dumper = "Generic Password\n---\nEntitlement Group: ABCDE12345.\(appID)\nKeychain Data: \(secret)\n".bytes
    for bytes in [dump, dumper] {
      let files = Self.app.merging([path: bytes]) { $1 }
      #expect(try places(audit(files)) == ["item \(path)"])
      #expect(try places(audit(files) { $0.apps = [appID] }) == ["item \(path)"])
      #expect(try places(audit(file: "case.zip", ZipBuilder(files).bytes)) == ["item \(path)"])
    }
  }

  @Test(arguments: ["app/keychain.json", "app/Documents/keychain.json", "other/Documents/keychain.json"])
  func anAppsFileIsNone(path: String) throws {
    let findings = try audit(Self.app.merging([path: dump]) { $1 }).findings
    #expect(findings.map { $0.concerns.contains(.keychain) } == [false])
  }

  @Test func norIsItWhenPartOfTheContainerIsScanned() throws {
    let folder = try TemporaryFolder([metadataName: metadata(appID), "Documents/export/keychain.json": dump])
    #expect(try places(audit(path: folder["Documents/export"])) == ["file keychain.json"])
    #expect(try places(audit(["Documents/a": [1], "keychain.json": dump])) == ["file keychain.json"])
  }

  @Test func itsNameAndTheTextAroundItAreSearched() throws {
    let empty = "[\(Self.item(hex: ""))]"
    #expect(
      try places(audit(["k.json": (empty + secret).bytes])) == ["file k.json/text outside keychain items"])
    #expect(try places(audit(["\(secret).json": empty.bytes])) == ["file ‹token›.json"])
  }

  @Test func aBadItemIsSearchedRawAndIsAGap() throws {
    let text = "[\(Self.item(hex: "abc", label: secret)), \(Self.item())]"
    let report = try audit(file: "dump.json", text.bytes)
    #expect(places(report) == ["file text outside keychain items", "item dump.json"])
    #expect(
      report.gaps.map { "\($0.reason): \($0.detail)" } == [
        "damaged: the keychain item at line 1 was only searched as raw bytes: its dataHex is not hexadecimal"
      ])
    #expect(report.errors == [])
  }

  @Test func aBadItemOfTheEvidenceIsSearchedToo() throws {
    let folder = try TemporaryFolder(
      Self.app.merging(["k.json": "[\(Self.item(hex: "abc", label: secret))]".bytes]) { $1 })
    let report = try audit(path: folder["app"]) { $0.evidence = [folder["k.json"]] }
    #expect(places(report) == ["file text outside keychain items"])
  }

  @Test func doesNotHideAnUnnamedCopyFromTheChoiceOfAnApp() throws {
    let dump = "[\(Self.item(hex: ""))]".bytes
    let report = try audit(["a/Documents/a": secret.bytes, "a/tmp/a": [1], "k.json": dump]) { $0.apps = [appID] }
    #expect(places(report) == ["file Documents/a"])
  }

  @Test func countsOnceIfItIsEvidenceTooAndCanBeExcluded() throws {
    let folder = try TemporaryFolder(Self.app.merging(["k.json": dump]) { $1 })
    let report = try audit(path: folder.path) { $0.evidence = [folder["k.json"]] }
    #expect(places(report) == ["item k.json"] && report.errors == [])
    let without = try audit(path: folder.path) { $0.exclusions = ["k.json"] }
    #expect(without.findings == [] && without.exclusions.map(\.path).contains("k.json"))
  }
}
