import AtRestReading
import AtRestSupport

/// The bytes of an input file that are in none of its containers. They are searched as files of their own.
struct Remainder: Sendable {
  /// For a source that hands over the whole file.
  static let nothing = Remainder { [] }

  /// Worked out only when it is searched.
  let pieces: @Sendable () throws -> [Entry]
}

extension Container {
  /// `paths` have nothing to search but their names.
  init(remainder: Remainder, paths: [String]) {
    self.init(id: "remainder", kind: .remainder, root: "") { _ in
      let files = try remainder.pieces().filter { $0.size > 0 }.map { Node(name: $0.path, kind: .file($0)) }
      return .folder(named: "", files + paths.map { Node(name: $0, kind: .other) })
    }
    isAnonymous = true
  }
}

extension Entry {
  /// Some ranges of other content, which are in ascending order, end to end.
  package init(path: String, ranges: [Range<Int>], of open: @escaping @Sendable () throws -> Content) {
    self.init(path: path, size: ranges.reduce(0) { $0 + $1.count }) {
      .sequential(RangesStream(try open(), ranges: ranges[...]))
    }
  }
}

private final class RangesStream: ByteStream {
  private let content: Content
  private var ranges: ArraySlice<Range<Int>>
  private var offset = 0

  init(_ content: Content, ranges: ArraySlice<Range<Int>>) {
    self.content = content
    self.ranges = ranges
  }

  func read(into buffer: MutableBytes) throws -> Int {
    ranges = ranges.drop { $0.isEmpty || $0.upperBound <= offset }
    guard let range = ranges.first, buffer.count > 0 else { return 0 }
    try advance(to: range.lowerBound, using: buffer)
    return try readNext(into: buffer.upTo(range.upperBound - offset))
  }

  private func advance(to start: Int, using scratch: MutableBytes) throws {
    if case .seekable = content { offset = max(offset, start) }
    while offset < start { _ = try readNext(into: scratch.upTo(start - offset)) }
  }

  private func readNext(into buffer: MutableBytes) throws -> Int {
    let count =
      switch content {
      case .seekable(let source): try source.read(at: offset, into: buffer)
      case .sequential(let stream): try stream.read(into: buffer)
      }
    guard count > 0 else { throw ReadError(.unreadable, "the archive changed while it was being read") }
    offset += count
    return count
  }
}
