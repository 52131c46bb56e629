import AtRestReading
import AtRestSources
import AtRestSupport

/// The bytes round an offset in a file. By them a value is known to lie there, even if its reader hands over a copy.
struct Landmark {
  private static let reach = 128

  private let bytes: [UInt8]
  /// Where the offset is in `bytes`.
  private let centre: Int

  /// Nil if the file is shorter or cannot be read, which its walk will say.
  init?(at offset: Int, in entry: Entry) {
    guard offset < entry.size else { return nil }
    let start = max(0, offset - Self.reach)
    guard
      let part = try? Entry(path: entry.path, ranges: [start..<min(entry.size, offset + Self.reach)], of: entry.open)
        .load()
    else { return nil }
    bytes = part.array
    centre = offset - start
    guard centre < bytes.count else { return nil }
  }

  /// The first index in `range` at which the value agrees with the file, as far as both go.
  func index(in value: Bytes, within range: Range<Int>) -> Int? {
    bytes.withBytes { file in
      var next = range.lowerBound
      while let index = value.upTo(range.upperBound).firstIndex(of: file[centre], from: next) {
        let (before, after) = (min(index, centre), min(value.count - index, file.count - centre))
        if value.slice(index - before, index + after) == file.slice(centre - before, centre + after) { return index }
        next = index + 1
      }
      return nil
    }
  }
}
