import AtRestModel

// One place, one finding.

extension [Sighting] {
  /// Of one store's sightings, folds each seed's remnants into its live one, or else into the best-named remnant.
  var withRemnantsFolded: [Sighting] {
    var folded = filter { !$0.isDeleted }
    for remnant in self where remnant.isDeleted {
      guard let index = folded.firstIndex(where: { $0.subject == remnant.subject && $0.isWeak == remnant.isWeak })
      else {
        folded.append(remnant)
        continue
      }
      let copies = folded[index].copies + remnant.copies
      if folded[index].isDeleted && remnant.namedSteps > folded[index].namedSteps { folded[index] = remnant }
      folded[index].copies = copies
    }
    return folded
  }
}

extension Sighting {
  fileprivate var namedSteps: Int { trail.count(where: \.role.identifiesPlace) }
}

extension [Finding] {
  /// One finding for each fingerprint: the most exposed, with the others counted and their paths listed.
  var foldedByFingerprint: [Finding] {
    Dictionary(grouping: self, by: \.fingerprint).values.compactMap { alike in
      guard
        var worst = alike.min(by: { ($1.severity, $1.exposureRank, $0.path) < ($0.severity, $0.exposureRank, $1.path) })
      else { return nil }
      worst.copies = alike.reduce(0) { $0 + $1.copies }
      worst.concerns = (worst.concerns + alike.flatMap(\.concerns)).withoutRepeats
      if alike.contains(where: { $0.causedByTest == true }) { worst.causedByTest = true }
      worst.otherPaths = Set(alike.map(\.path)).subtracting([worst.path]).sorted()
      return worst
    }
  }

  /// A value that is proved to be a store's key is not also reported for having a telling name.
  var withoutVaguerKeyFindings: [Finding] {
    let keys = filter { $0.rule == Rule.keyBesideData.id }
    return filter { finding in
      finding.seed != nil || finding.rule == Rule.keyBesideData.id
        || !keys.contains { $0.path == finding.path && $0.trail.starts(with: finding.trail) }
    }
  }
}

extension Finding {
  /// Higher where more people can read the value.
  fileprivate var exposureRank: Int {
    (backup.status == .included ? 2 : backup.status == .unknown ? 1 : 0) + (fileSharing == true ? 2 : 0)
      + (protection.class == .unprotected ? 2 : 0)
  }
}
