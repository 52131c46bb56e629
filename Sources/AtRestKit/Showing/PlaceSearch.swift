import AtRestModel
import AtRestReading
import AtRestReports
import AtRestSupport

/// Finds the places that a location names in some files, and goes through them again for a view.
final class PlaceSearch {
  /// The places of the highest rank so far.
  struct Best {
    /// Enough to tell one from several, and to tell apart those that a landmark picked.
    fileprivate static let mostPlaces = 64

    let rank: PlaceMatch.Rank
    fileprivate(set) var files: [ViewedFile] = []
    fileprivate(set) var places: Set<[OwnedStep]> = []
    fileprivate(set) var hasDeleted = false
    /// Whether the location or the landmark says which bytes are meant, and not only which place.
    fileprivate(set) var isPinned = false
    /// Whether it names an offset or a line within a value.
    fileprivate(set) var isWithinValue = false
  }

  let pattern: LocationPattern
  let onlyLive: Bool
  private(set) var best: Best?
  /// Whether the files are several, so that a view has to name them.
  private(set) var hasSeveralFiles = false
  private let place: FileViewer.Place

  init(_ place: FileViewer.Place, onlyLive: Bool) {
    pattern = LocationPattern(place.location)
    self.place = place
    self.onlyLive = onlyLive
  }

  var namesFile: Bool { pattern.typed.hasPrefix(OwnedStep.fileName.name) }

  func search(_ files: [ViewedFile]) {
    hasSeveralFiles = Set(files.map(\.item.fullPath)).count > 1
    for file in files {
      walk(file) { visitor, _ in
        visitor.onValue = { value, match, _ in self.note(match, of: value, in: file) }
        visitor.onPiece = { if $1.tail != nil { self.note($1, of: $0, in: file) } }
      }
    }
  }

  /// Walks one of the files with a visitor that `prepare` has set up.
  func walk(_ file: ViewedFile, prepare: (PlaceVisitor, _ leading: [OwnedStep]) -> Void) {
    let landmark = place.offset.flatMap { offset in file.item.entry.flatMap { Landmark(at: offset, in: $0) } }
    func visitor(leading: [OwnedStep]) -> PlaceVisitor {
      let visitor = PlaceVisitor(pattern, landmark: landmark, within: place.within, leading: leading)
      prepare(visitor, leading)
      return visitor
    }
    if namesFile { file.walkName(visitor) }
    if !namesFile || !hasSeveralFiles { file.walk(visitor) }
  }

  /// Whether a value is at one of the places that were found, or beneath it.
  func isMeant(_ match: PlaceMatch) -> Bool {
    guard let best, match.rank.hasSameSteps(as: best.rank), !(onlyLive && match.isDeleted) else { return false }
    if best.isPinned { return match.rank == best.rank }
    return !best.rank.isAtLandmark || best.places.contains(match.trail)
  }

  private func note(_ match: PlaceMatch, of value: Value, in file: ViewedFile) {
    guard !(onlyLive && match.isDeleted), match.rank >= best?.rank ?? match.rank else { return }
    if match.rank != best?.rank { best = Best(rank: match.rank) }
    if best?.files.last !== file { best?.files.append(file) }
    if best?.places.count ?? 0 < Best.mostPlaces { best?.places.insert(match.trail) }
    if match.isDeleted { best?.hasDeleted = true }
    if match.tail != nil || (match.rank.isAtLandmark && value.kind != .key) { best?.isPinned = true }
    if match.tail?.offset != nil || match.tail?.line != nil { best?.isWithinValue = true }
  }
}
