import AtRestSupport

/// Puts together the arrays that code fills from constants: by the word if it is optimised, and else by the byte.
struct StoredBytes {
  private struct Piece {
    let value: UInt64
    let width: Int
    let base: Int
    let offset: Int
    let position: Int
  }

  private static let lengths = 16...128
  private static let mostPieces = 512

  private var pieces: [Piece] = []
  private var arrays: [(bytes: [UInt8], position: Int)] = []

  /// `base` is the register that points to the array.
  mutating func add(_ value: UInt64, width: Int, base: Int, offset: Int, madeAt position: Int) {
    if pieces.count == Self.mostPieces { finish() }
    pieces.append(Piece(value: value, width: width, base: base, offset: offset, position: position))
  }

  /// Says that the registers will now point elsewhere.
  mutating func finish() {
    defer { pieces.removeAll(keepingCapacity: true) }
    guard pieces.count > 1 else { return }
    pieces.sort { ($0.base, $0.offset) < ($1.base, $1.offset) }
    var first = 0
    for (index, piece) in pieces.enumerated() {
      let next = index + 1 < pieces.count ? pieces[index + 1] : nil
      if let next, next.base == piece.base, next.offset == piece.offset + piece.width, next.width == piece.width {
        continue
      }
      if Self.lengths.contains((index + 1 - first) * piece.width) { join(pieces[first...index]) }
      first = index + 1
    }
  }

  func send(from window: FileWindow, to receive: Literal.Receiver) throws {
    for array in arrays where window.own.contains(array.position) {
      try array.bytes.withBytes { try receive(Literal($0, at: window.offset + array.position, .bytes)) }
    }
  }

  private mutating func join(_ run: ArraySlice<Piece>) {
    var bytes: [UInt8] = []
    for piece in run {
      for index in 0..<piece.width { bytes.append(UInt8(truncatingIfNeeded: piece.value >> (8 * index))) }
    }
    arrays.append((bytes, run.reduce(.max) { min($0, $1.position) }))
  }
}
