import AtRestFormats
import AtRestModel

/// The concerns that follow from what kind of place a value is in.
enum PlaceConcerns {
  static func of(_ sighting: Sighting, path: String, in target: AuditTarget) -> [Concern] {
    let formats = Set(sighting.trail.map(\.format))
    let folder = path.parentPath
    let tests: [(Concern, Bool)] = [
      (.outsideContainer, target.isOutsideApp),
      (.appGroup, target.container.kind == .group),
      (.weakMatch, sighting.isWeak),
      (.fileName, sighting.trail.first == .fileName),
      (.userDefaults, folder.hasSuffix("Library/Preferences")),
      (
        .httpCache,
        formats.contains("url-cache") || path.lastPathPart == "Cache.db" || folder.lastPathPart == "fsCachedData"
      ),
      (.cookie, path.hasSuffix(".binarycookies")),
      (.unsaltedHash, sighting.isDigest),
      (.remnant, sighting.isDeleted),
    ]
    return tests.filter(\.1).map(\.0)
  }
}
