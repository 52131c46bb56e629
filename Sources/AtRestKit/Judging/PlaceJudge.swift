import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Gathers the facts about the places of one container, and says which tests something unseen there would fail.
final class PlaceJudge: Sendable {
  let exposures: ExposureJudge
  private let searched: SearchedContainer
  private let isSignedOut: Bool

  init(_ searched: SearchedContainer, isSignedOut: Bool) {
    self.searched = searched
    self.isSignedOut = isSignedOut
    exposures = ExposureJudge(
      container: searched.container, evidence: searched.evidence, isExcluded: { searched.isExcluded($0) })
  }

  func facts(of result: StoreResult) -> PlaceFacts {
    var facts = PlaceFacts(of: result.path, in: searched.target)
    facts.isSignedOut = isSignedOut
    // An excluded file is not opened.
    facts.add(result, entry: searched.isExcluded(result.path) ? nil : searched.listing.files[result.path])
    return facts
  }

  /// The tests that a value in a store would fail, if all that is unknown about the store is at its worst.
  func tests(heldBackBy result: StoreResult, mayHoldKey: Bool = true) -> [String] {
    var facts = facts(of: result)
    let exposure = exposures.exposure(of: result.path)
    if searched.container.kind != .keychain {
      facts.add(exposure)
      facts.isBackedUp = exposure.backup.status != .excluded
      facts.hasClassNone = [.unprotected, .unknown].contains(exposure.protection.class)
      facts.isThirdParty = ThirdParty.owning(path: result.path, trail: []) != nil
      if result.path.pathParts.contains("Snapshots") { facts.content = .snapshot }
    }
    let tests = Weakness.failed(
      byValueWith: facts.concerns, in: searched.container.kind, backup: exposure.backup, isKey: mayHoldKey)
    return tests.map(\.rawValue).sorted()
  }

  /// For a file or folder that its source could not list. Nil if anything may be lost with it.
  func tests(heldBackByListingOf path: String) -> [String]? {
    let container = searched.container
    if [.keychain, .bundle].contains(container.kind) || (container.belongsToApp && searched.listing.files[path] != nil)
    {
      return tests(heldBackBy: StoreResult(path: path, hits: .init()))
    }
    guard container.belongsToApp else { return nil }
    let inside = StoreResult(path: (path == "." ? "Documents" : path).appendingPath("file"), hits: .init())
    return Set(tests(heldBackBy: inside) + [Weakness.ID.logs, .snapshots].map(\.rawValue)).sorted()
  }
}
