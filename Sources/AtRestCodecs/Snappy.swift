import AtRestSupport

/// Snappy's raw format, as in a LevelDB block: the decompressed size, then literals and copies of earlier output.
package enum Snappy {
  /// The densest element makes 64 bytes out of three.
  private static let highestRatio = 22
  private static var corrupt: CodecError { .damaged("a Snappy block is corrupt") }

  /// The size that the block states. It is refused if no block of this length could reach it.
  package static func decompressedSize(of block: Bytes) throws(CodecError) -> Int {
    var input = Input(rest: block)
    return try input.statedSize()
  }

  /// Returns how many bytes it wrote, which is the stated size.
  @discardableResult package static func decompress(_ block: Bytes, into room: MutableBytes) throws(CodecError) -> Int {
    var input = Input(rest: block)
    let size = try input.statedSize()
    guard size <= room.count else { throw CodecError(.limit, "a Snappy block is larger than the room for it") }
    var output = Output(room: room.upTo(size))
    while !input.rest.isEmpty {
      let tag = try input.integer(byteCount: 1)
      let upperBits = tag >> 2
      switch tag & 3 {
      case 0:
        // From 60 on, the tag says how many bytes hold the length.
        let length = upperBits < 60 ? upperBits : try input.integer(byteCount: upperBits - 59)
        try output.append(input.take(length + 1))
      case 1:
        let distance = try (upperBits >> 3) << 8 | input.integer(byteCount: 1)
        try output.copy(length: (upperBits & 7) + 4, distance: distance)
      case 2:
        try output.copy(length: upperBits + 1, distance: input.integer(byteCount: 2))
      default:
        try output.copy(length: upperBits + 1, distance: input.integer(byteCount: 4))
      }
    }
    guard output.count == size else { throw corrupt }
    return size
  }

  private struct Input {
    var rest: Bytes

    mutating func take(_ count: Int) throws(CodecError) -> Bytes {
      guard count <= rest.count else { throw corrupt }
      defer { rest = rest.from(count) }
      return rest.upTo(count)
    }

    mutating func integer(byteCount: Int) throws(CodecError) -> Int {
      let bytes = try take(byteCount)
      var value = 0
      for index in 0..<byteCount { value |= Int(bytes[index]) &<< (8 * index) }
      return value
    }

    mutating func statedSize() throws(CodecError) -> Int {
      var size = 0
      for index in 0..<5 {
        let byte = try integer(byteCount: 1)
        size |= (byte & 0x7F) << (7 * index)
        if byte < 0x80 {
          guard size <= rest.count * highestRatio else { throw corrupt }
          return size
        }
      }
      throw corrupt
    }
  }

  private struct Output {
    let room: MutableBytes
    var count = 0

    mutating func append(_ literal: Bytes) throws(CodecError) {
      guard literal.count <= room.count - count else { throw corrupt }
      count += room.from(count).copy(from: literal)
    }

    mutating func copy(length: Int, distance: Int) throws(CodecError) {
      guard distance > 0, distance <= count else { throw corrupt }
      let start = count - distance
      let end = count + length
      // A copy may be longer than its distance, and then repeats what it has just written.
      while count < end { try append(room.bytes.slice(start, count).upTo(end - count)) }
    }
  }
}
