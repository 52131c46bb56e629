import AtRestModel
import AtRestReading
import AtRestReports
import AtRestSupport

/// The bytes of the one value at a location.
final class RawValue {
  private let search: PlaceSearch
  private let limit: Int
  private var first: [UInt8]?
  /// The value being gathered, which may come in pieces.
  private var current: (place: String, bytes: [UInt8])?
  /// Whether the next raw piece may be more of it. A sidecar's is not.
  private var takesPieces = false
  /// Of the first value, and of the first few that differ from it.
  private var places: [String] = []
  private var isTooLarge = false

  private init(_ search: PlaceSearch, limit: Int) {
    self.search = search
    self.limit = limit
  }

  /// Throws unless there is exactly one. Copies of it do not count.
  static func bytes(at search: PlaceSearch, best: PlaceSearch.Best, limit: Int, in name: String) throws -> [UInt8] {
    let raw = RawValue(search, limit: limit)
    for file in best.files {
      let path = search.hasSeveralFiles ? "\(file.item.fullPath): " : ""
      search.walk(file) { visitor, _ in
        visitor.onValue = { if !$2 { raw.start($0, at: $1, in: path) } }
        visitor.onPiece = { if $1.tail == nil { raw.append($0) } }
      }
    }
    raw.finish()
    let place = "\(name): '\(search.pattern.typed)'"
    guard !raw.isTooLarge else { throw AuditError("\(place) is larger than the \(limit >> 20) MiB that may be held") }
    guard !best.isWithinValue else { throw AuditError("\(place) is a part of a value; leave out its line or offset") }
    guard raw.places.count <= 1 else {
      let places = raw.places.withoutRepeats
      let advice = places.count > 1 ? "name one of \(places.asChoices)" : "they have no location of their own"
      throw AuditError("\(place) has several different values; \(advice)")
    }
    guard let bytes = raw.first else {
      throw AuditError("\(place) is not stored as one value; name one of the values beneath it")
    }
    return bytes
  }

  private func start(_ value: Value, at match: PlaceMatch, in path: String) {
    takesPieces = false
    guard match.isExact, value.kind != .key, search.isMeant(match) else { return }
    takesPieces = true
    let place = path + match.trail.location + (match.isDeleted ? " (deleted)" : "")
    // Large content comes in windows, with an empty value before each.
    let continues = value.origin.offset == current?.bytes.count && place == current?.place && value.origin.offset > 0
    guard !continues else { return append(value) }
    if value.bytes.isEmpty && current?.bytes.count ?? 0 >= ScratchMemory.windowSize / 8 { return }
    if current?.place != place || current?.bytes.isEmpty == false { finish() }
    current = (place, value.bytes.array)
  }

  private func append(_ piece: Value) {
    takesPieces = takesPieces && piece.origin.offset == current?.bytes.count
    guard takesPieces else { return }
    isTooLarge = isTooLarge || piece.origin.offset + piece.bytes.count > limit
    if !isTooLarge { current?.bytes += piece.bytes }
  }

  private func finish() {
    guard let (place, bytes) = current else { return }
    current = nil
    if bytes != first && places.count < 100 { places.append(place) }
    first = first ?? bytes
  }
}
