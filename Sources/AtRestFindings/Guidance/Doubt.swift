import AtRestModel

// Whether finding nothing means anything. Every report that says "pass" or "not stored" asks here.

extension Report {
  /// Whether anything shows that the test ran. An app that was never used holds no seed either.
  package var hasWitness: Bool {
    let builtIn = Set(seeds.filter(\.isBuiltIn).map(\.name))
    let hasApp = containers.contains { $0.kind == .app }
    return containers.contains { $0.coverage.contains(.written) }
      || allFindings.contains { finding in
        // The tester may have named the container's folder, or kept notes beside it. A bundle is as it was shipped.
        let isLoose = hasApp && [.folder, .file, .remainder].contains(finding.containerKind)
        let mayBeTesters = finding.path == "." || (isLoose && finding.concerns.having(.systemStore).isEmpty)
        return finding.seed != nil && !finding.concerns.contains(.weakMatch) && !mayBeTesters
          && finding.containerKind != .bundle && !finding.isFalseAlarm && !finding.hasSeed(in: builtIn)
      }
  }

  /// Why a seed that was not found may be stored all the same. Nil if it is proved absent.
  package func doubt(aboutAbsenceOf seed: SeedSummary) -> String? {
    if let doubt = doubt(about: .storage, seeds: [seed]) { return doubt }
    guard !has(.ofEveryApp([.wholeContainer])) else { return doubtAboutOpaquePlaces }
    return containers.contains { $0.kind == .app }
      ? "Nothing was found, but a backup lacks the caches, tmp and what the app excluded."
      : "Nothing was found, but no app's whole container was scanned."
  }

  /// Encrypting is what most tests ask for, so they still pass, but a pass must not be read without this.
  var doubtAboutOpaquePlaces: String? {
    guard !opaque.isEmpty else { return nil }
    let places =
      opaque.count == 1 ? "1 place that looks encrypted was" : "\(opaque.count) places that look encrypted were"
    return "Nothing was found, but \(places) not opened."
  }

  /// Why finding none of the seeds does not pass a test. Nil if it does.
  func doubt(about test: Weakness.ID, seeds: [SeedSummary]) -> String? {
    func bears(_ tests: [String]?) -> Bool { tests?.contains(test.rawValue) ?? true }
    let isPartial =
      !errors.isEmpty || shard != nil || gaps.contains { bears($0.tests) } || exclusions.contains { bears($0.tests) }
    if isPartial { return "Nothing was found, but not everything was searched." }

    let doubtful = allFindings.filter { $0.concerns.contains(.weakMatch) && !$0.isFalseAlarm }
    let listed = Set(doubtful.filter { $0.failedTests.contains(test) }.map(\.seed))
    if let weak = seeds.first(where: { listed.contains($0.name) || ($0.weakMatches > 0 && bears($0.weakMatchTests)) }) {
      return "'\(weak.name)' has a weak match. Look at it (--weak-matches), or repeat the test with a longer value."
    }
    guard hasWitness else {
      return "Nothing was found, but nothing shows that the test ran. Add a control value (--expect), or --before."
    }
    return nil
  }
}
