import AtRestReading
import AtRestSupport

/// A binary property list, read in place. It and its nodes borrow the bytes, and nothing is parsed until asked for.
package struct BinaryPlist {
  private static let headerSize = 8
  private static let trailerSize = 32

  /// From the start of the file to the offset table.
  let body: Bytes
  private let offsets: Bytes
  private let offsetWidth: Int
  private let rootIndex: Int
  let referenceWidth: Int
  let objectCount: Int

  /// Checks the header and the trailer. A bad object shows only later, as a node of kind `invalid`.
  package init(_ bytes: Bytes) throws {
    guard bytes.starts(with: "bplist0"), bytes.count > Self.headerSize + Self.trailerSize else {
      throw ReadError.damaged("the header or the trailer is missing")
    }
    let trailer = bytes.from(bytes.count - Self.trailerSize)
    (offsetWidth, referenceWidth) = (Int(trailer[6]), Int(trailer[7]))
    objectCount = Int(clamping: trailer.bigEndian(UInt64.self, at: 8))
    rootIndex = Int(clamping: trailer.bigEndian(UInt64.self, at: 16))
    let tableStart = Int(clamping: trailer.bigEndian(UInt64.self, at: 24))
    body = bytes.upTo(tableStart)
    offsets = bytes.slice(tableStart, bytes.count - Self.trailerSize)
    guard (1...8).contains(offsetWidth), (1...8).contains(referenceWidth), tableStart > Self.headerSize,
      rootIndex < objectCount, objectCount <= offsets.count / offsetWidth
    else { throw ReadError.damaged("the trailer does not fit the file") }
  }

  package var root: Node { node(rootIndex) }

  package var size: Int { body.count + offsets.count }

  func node(_ index: Int) -> Node {
    guard index >= 0, index < objectCount else { return Node(in: self, index: -1, encoded: .empty) }
    let offset = offsets.unsigned(at: index &* offsetWidth, width: offsetWidth)
    return Node(in: self, index: index, encoded: offset < Self.headerSize ? .empty : body.from(offset))
  }
}

extension Bytes {
  /// A big-endian integer of up to eight bytes. One too large for `Int` comes out negative.
  @inline(__always) func unsigned(at offset: Int, width: Int) -> Int {
    if width == 2 { return Int(self[offset]) &<< 8 | Int(self[offset &+ 1]) }
    var value = Int(self[offset])
    var index = 1
    while index < width {
      value = value &<< 8 | Int(self[offset &+ index])
      index &+= 1
    }
    return value
  }
}
