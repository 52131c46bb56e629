import AtRestKit
import TestSupport
import Testing

/// Which groups and keychain items `Audit.apps` takes, and what it says about the rest.
@Suite struct AppChoiceTests {
  private func audit(_ app: String, among ids: [String], seed: String = secret, dump: String? = nil) throws -> Report {
    var backup = BackupBuilder()
    for id in ids { backup.add("\(id.hasPrefix("group.") ? "AppDomainGroup" : "AppDomain")-\(id)", "a", [1]) }
    let folder = try TemporaryFolder(["dump": (dump ?? "").bytes])
    return try withExtendedLifetime(folder) {
      try KitTests.audit(backup.build(), seeds: [Seed(name: "it", value: seed)]) {
        ($0.apps, $0.evidence) = ([app], dump == nil ? [] : [folder["dump"]])
      }
    }
  }

  private func dumperText(groups: [String]) -> String {
    groups.map { group in
      """
      Generic Password
      ----------------
      Service: login
      Entitlement Group: \(group)
      Accessible Attribute: kSecAttrAccessibleWhenUnlockedThisDeviceOnly, protection level 2
      Keychain Data: \(secret)


      """
    }.joined()
  }

  @Test(arguments: [
    ("group.co.maker.bank", true), ("group.maker.bank", true), ("group.co.maker.shared", true),
    ("group.com.maker.bank.widgets", true), ("group.co.maker.chat", false), ("group.maker.chat.files", false),
    ("group.co.other.bank", false),
  ])
  func aGroupGoesToTheAppThatItIsNamedAfter(group: String, isPicked: Bool) throws {
    let report = try audit("co.maker.bank", among: ["co.maker.bank", "co.maker.chat.ios", group])
    #expect(report.containers.contains { $0.id == group } == isPicked)
    let expected = isPicked ? "by name: \(group). Passed over: none" : "by name: none. Passed over: \(group)"
    #expect(report.notes.contains { $0.contains(expected) })
  }

  @Test func theTeamsSharedAndWildcardItemsAreTheApps() throws {
    let groups = ["ABCDE12345.co.maker.bank", "ABCDE12345.*", "ABCDE12345.sso", "ZZZZZ99999.org.other.app"]
    let report = try audit("co.maker.bank", among: ["co.maker.bank"], dump: dumperText(groups: groups))
    #expect(Set(report.findings.map(\.container)) == ["co.maker.bank", "*", "sso"])
    #expect(report.notes.contains { $0.hasSuffix("Passed over: org.other.app.") })
  }

  @Test func itemsOfNoKnownAppAreSearchedForSeeds() throws {
    let report = try audit("co.maker.bank", among: ["co.maker.bank"], dump: dumperText(groups: ["ABCDE12345.sso"]))
    #expect(report.findings.contains { $0.seed == "it" })
  }

  @Test func anEmptyDumpWarnsAndPassesNothing() throws {
    let report = try audit("co.maker.bank", among: ["co.maker.bank"], dump: "[]")
    #expect(report.errors == [] && report.warnings.contains { $0.contains("dump") })
    #expect(report.containers.allSatisfy { $0.kind != .keychain })
  }

  @Test(arguments: [
    ("maker.com", "group.co.maker.common"), ("maker.common", "group.co.‹it›"), ("ommo", "group.co.maker.c‹it›n"),
  ])
  func aSeedInAnIdIsMaskedUnlessItIsThereByChance(seed: String, shown: String) throws {
    let report = try audit("co.maker.bank", among: ["co.maker.bank", "group.co.maker.common"], seed: seed)
    #expect(report.containers.map(\.id).contains(shown))
  }

  @Test func anInputThatLacksTheAppIsSearchedOrSaidToBePassedOver() throws {
    let folder = try TemporaryFolder([
      "own/\(metadataName)": metadata(appID), "own/tmp/a": [1], "other/\(metadataName)": metadata("org.other"),
      "other/tmp/a": secret.bytes, "device.log": secret.bytes,
    ])
    let report = try withExtendedLifetime(folder) {
      try KitTests.audit(path: folder["own"]) {
        $0.apps = [appID]
        $0.inputs += [folder["other"], folder["device.log"]]
      }
    }
    #expect(report.findings.map(\.input) == [folder["device.log"]])
    #expect(report.notes.contains { $0.hasPrefix("Passed over") && $0.contains(folder["other"]) })
  }
}
