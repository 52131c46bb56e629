import AtRestReading
import AtRestSupport

/// The string table of Hermes bytecode, which is what React Native makes of an app's JavaScript.
/// The layout is that of Hermes's `BytecodeFileFormat.h`.
package struct HermesStrings {
  private static let magic: UInt64 = 0x1F19_03C1_03BC_1FC6
  private static let headerSize = 128
  private static let oldestVersion = 59
  private static let firstVersionWithShortFunctions = 97
  /// The length of a string whose real place is in the overflow table.
  private static let overflowed = 255

  // Where each part lies in the file.
  private let kinds: Range<Int>
  private let table: Range<Int>
  private let overflow: Range<Int>
  private let storage: Range<Int>

  package static func recognizes(_ head: Bytes) -> Bool { head.littleEndian(UInt64.self, at: 0) == magic }

  package init(header: Bytes) throws {
    let version = header.little32(at: 8)
    guard header.count >= Self.headerSize, version >= Self.oldestVersion else {
      throw ReadError.damaged("Hermes bytecode of version \(version) has a header that is not known")
    }
    var end = Self.headerSize
    func next(countAt field: Int, width: Int) -> Range<Int> {
      let start = end
      end += header.little32(at: field) * width
      return start..<end
    }
    _ = next(countAt: 40, width: version < Self.firstVersionWithShortFunctions ? 16 : 12)
    kinds = next(countAt: 44, width: 4)
    // The hashes of the identifiers.
    _ = next(countAt: 48, width: 4)
    table = next(countAt: 52, width: 4)
    overflow = next(countAt: 56, width: 8)
    storage = next(countAt: 60, width: 1)
  }

  /// How much of the file's start `read` needs.
  package var length: Int { storage.upperBound }

  package func read(_ file: Bytes, _ receive: Literal.Receiver) throws {
    guard file.count >= length else { throw ReadError.damaged("Hermes bytecode ends early") }
    var nextKind = kinds.lowerBound
    var leftOfKind = 0
    var kind = Literal.Kind.string
    for position in stride(from: table.lowerBound, to: table.upperBound, by: 4) {
      // Kinds come in runs, with the kind in the top bits of the count.
      if leftOfKind <= 0, nextKind < kinds.upperBound {
        leftOfKind = file.little32(at: nextKind) & 0x3FFF_FFFF
        kind = file.little32(at: nextKind) >> 30 == 0 ? .string : .identifier
        nextKind += 4
      }
      leftOfKind -= 1
      let entry = file.little32(at: position)
      let isWide = entry & 1 == 1
      let (start, count) = try place(of: entry, in: file)
      let end = start + (isWide ? 2 * count : count)
      guard end <= storage.upperBound else { throw ReadError.damaged("a string of Hermes bytecode is out of place") }
      if isWide {
        try Literal.send(utf16: file.slice(start, end), at: start, kind, to: receive)
      } else {
        try receive(Literal(file.slice(start, end), at: start, kind))
      }
    }
  }

  private func place(of entry: Int, in file: Bytes) throws -> (start: Int, count: Int) {
    let offset = entry >> 1 & 0x7F_FFFF
    guard entry >> 24 == Self.overflowed else { return (storage.lowerBound + offset, entry >> 24) }
    let position = overflow.lowerBound + 8 * offset
    guard overflow.contains(position) else { throw ReadError.damaged("a string of Hermes bytecode is out of place") }
    return (storage.lowerBound + file.little32(at: position), file.little32(at: position + 4))
  }
}
