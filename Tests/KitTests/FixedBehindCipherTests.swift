import AtRestKit
import Foundation
import Testing

/// What a later run could not open is not fixed.
@Suite struct FixedBehindCipherTests {
  private let vault = "Documents/vault"

  private func isFixed(_ finding: Finding, in later: Report, besides shut: [OpaquePlace] = []) -> Bool {
    ReportDiff(from: .built([finding], opaque: shut, coverage: [.bundle]), to: later).fixed.contains(finding)
  }

  @Test(arguments: ["", "session", "session › base64", "sessionEncrypted"])
  func aPlainValueMayNowBeEncrypted(location: String) {
    #expect(isFixed(.built(), in: .built()))
    #expect(!isFixed(.built(), in: .built(opaque: [.built(at: location)])))
  }

  @Test func aPlaceElsewhereHoldsNothingBack() {
    let blob = OpaquePlace.built(at: "receipt")
    #expect(isFixed(.built(), in: .built(opaque: [blob]), besides: [blob]))
    #expect(isFixed(.built(), in: .built(opaque: [.built(vault)])))
  }

  @Test func aColumnIsOnePlaceWhateverItsRow() {
    let column = OpaquePlace.built(vault, at: "t.body (row 1)")
    #expect(
      !isFixed(.built(path: vault, at: "t.body (row 17) › AES-GCM"), in: .built(opaque: [column]), besides: [column]))
  }

  @Test func aKeyInTheBundleNeedsTheBundleAndTheData() {
    let key = Finding.key(.keyInBundle, opening: vault)
    #expect(isFixed(key, in: .built(coverage: [.bundle])))
    #expect(isFixed(key, in: .built([.encrypted(.inKeychain, path: vault)], coverage: [.bundle])))
    #expect(!isFixed(key, in: .built()))
    #expect(!isFixed(key, in: .built(opaque: [.built(vault)], coverage: [.bundle])))
    #expect(!isFixed(key, in: .built(coverage: [.bundle], app: "org.other")))
    var later = Report.built(coverage: [.bundle])
    later.exclusions = [Exclusion(container: builtApp, path: vault, pattern: "Documents/*")]
    #expect(!isFixed(key, in: later))
    later = .built(coverage: [.bundle])
    later.containers[0].coverage.removeAll { $0 == .wholeContainer }
    #expect(!isFixed(key, in: later))
  }

  @Test func aKeyInAFileIsNotFixedWhileItsDataIsShut() {
    let key = Finding.key(.keyBesideData, opening: vault)
    #expect(isFixed(key, in: .built()))
    #expect(!isFixed(key, in: .built(opaque: [.built(vault)])))
  }

  @Test(arguments: [("a, b, c", "b", false), ("a, b, c", "d", true), ("a, b, c and 2 more", "d", false)])
  func aKeyMayOpenSeveralFiles(opened: String, shut: String, expected: Bool) {
    let later = Report.built(opaque: [.built(shut)], coverage: [.bundle])
    #expect(isFixed(.key(.keyInBundle, opening: opened), in: later) == expected)
  }

  @Test func aKeyFromThePINNeedsAPIN() {
    let key = Finding.built(.keyFromPIN, path: vault, at: "")
    var later = Report.built()
    #expect(isFixed(key, in: later))
    #expect(!isFixed(key, in: .built(opaque: [.built(vault)])))
    later.seeds.removeAll { $0.kind == .pin }
    #expect(!isFixed(key, in: later))
  }

  @Test func aReportThatListsNoOpaquePlacesProvesNothingOfThem() throws {
    let json = ReportFormat.json.render(.built(coverage: [.bundle])).replacing(#""opaque": [],"#, with: "")
    let later = try JSONDecoder().decode(Report.self, from: Data(json.utf8))
    #expect(isFixed(.built(), in: later))
    #expect(!isFixed(.encrypted(.inBundle), in: later) && !isFixed(.key(.keyInBundle, opening: vault), in: later))
  }
}
