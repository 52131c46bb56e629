import AtRestSupport

/// A constant that a program or a script spells out. It borrows its bytes.
package struct Literal {
  package enum Kind {
    case string
    /// The name of a method or a property.
    case identifier
    /// Text among other data, which may be a table of numbers that only looks like it.
    case textInData
    /// Bytes that are not text.
    case bytes
    /// One of several ways to read the program.
    case guess
  }

  package typealias Receiver = (Literal) throws -> Void

  package static let lengths = 4...256

  package let bytes: Bytes
  /// Where it, or the instructions that make it, start in the file.
  package let offset: Int?
  package let kind: Kind
  /// What the app calls it.
  package var name = Bytes.empty
  /// What stands on either side, where that follows the order of the source code.
  package var before = Bytes.empty
  package var after = Bytes.empty

  package init(_ bytes: Bytes, at offset: Int?, _ kind: Kind = .string) {
    self.bytes = bytes
    self.offset = offset
    self.kind = kind
  }

  /// Hands over UTF-16 as UTF-8, which is how apps pass text to a cipher.
  static func send(utf16 text: Bytes, at offset: Int, _ kind: Kind = .string, to receive: Receiver) throws {
    guard text.count <= 2 * lengths.upperBound else { return }
    let units = (0..<text.count / 2).lazy.map { text.littleEndian(UInt16.self, at: 2 * $0) }
    try String(decoding: units, as: UTF16.self).withBytes { try receive(Literal($0, at: offset, kind)) }
  }
}
