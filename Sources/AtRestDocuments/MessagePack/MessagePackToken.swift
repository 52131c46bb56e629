import AtRestReading
import AtRestSupport

/// One MessagePack value, or the head of an array or map, whose items follow as further tokens.
///
/// Its bytes are slices of the reader's, and reading one allocates nothing.
package enum MessagePackToken: Equatable {
  case null
  case bool(Bool)
  /// Any integer that fits, however it was written.
  case integer(Int64)
  /// An integer above `Int64.max`.
  case largeInteger(UInt64)
  case float(Double)
  /// Not checked to be UTF-8: early writers put binary data here too.
  case string(Bytes)
  case binary(Bytes)
  /// Type -1 is a timestamp.
  case ext(type: Int8, Bytes)
  /// The count is as claimed, and can be more than the input holds.
  case array(count: Int)
  /// The count is of pairs, and likewise only claimed.
  case map(count: Int)

  /// The one byte that starts no token. Any other failure to read a token means that it is cut short.
  package static let unusedMarker: UInt8 = 0xC1

  /// Reads the next token. If it throws, the reader may have moved.
  package init(from reader: inout ByteReader) throws {
    let marker = try reader.byte()
    switch marker {
    case 0x00...0x7F, 0xE0...0xFF: self = .integer(Int64(Int8(bitPattern: marker)))
    case 0x80...0x8F: self = .map(count: Int(marker & 0x0F))
    case 0x90...0x9F: self = .array(count: Int(marker & 0x0F))
    case 0xA0...0xBF: self = .string(try reader.take(marker & 0x1F))
    case 0xC0: self = .null
    case 0xC2, 0xC3: self = .bool(marker == 0xC3)
    case 0xC4...0xC6: self = .binary(try reader.take(reader.length(widthLog2: marker - 0xC4)))
    case 0xC7...0xC9: self = try reader.ext(length: reader.length(widthLog2: marker - 0xC7))
    case 0xCA: self = .float(Double(Float(bitPattern: try reader.bigEndian(UInt32.self))))
    case 0xCB: self = .float(Double(bitPattern: try reader.bigEndian(UInt64.self)))
    case 0xCC...0xCF:
      let number = try reader.bigEndian(width: 1 << (marker - 0xCC))
      self = Int64(exactly: number).map(Self.integer) ?? .largeInteger(number)
    case 0xD0: self = .integer(Int64(try reader.bigEndian(Int8.self)))
    case 0xD1: self = .integer(Int64(try reader.bigEndian(Int16.self)))
    case 0xD2: self = .integer(Int64(try reader.bigEndian(Int32.self)))
    case 0xD3: self = .integer(try reader.bigEndian(Int64.self))
    case 0xD4...0xD8: self = try reader.ext(length: 1 << (marker - 0xD4))
    case 0xD9...0xDB: self = .string(try reader.take(reader.length(widthLog2: marker - 0xD9)))
    case 0xDC, 0xDD: self = .array(count: try reader.length(widthLog2: marker - 0xDC + 1))
    case 0xDE, 0xDF: self = .map(count: try reader.length(widthLog2: marker - 0xDE + 1))
    default: throw ReadError.damaged("a byte that starts no MessagePack value")
    }
  }

  /// How many values follow that belong directly to this one. A map's keys count.
  package var childCount: Int {
    switch self {
    case .array(let count): count
    case .map(let count): 2 * count
    default: 0
    }
  }
}

extension ByteReader {
  fileprivate mutating func length(widthLog2: UInt8) throws -> Int {
    Int(clamping: try bigEndian(width: 1 << widthLog2))
  }

  fileprivate mutating func ext(length: Int) throws -> MessagePackToken {
    .ext(type: try bigEndian(Int8.self), try take(length))
  }
}
