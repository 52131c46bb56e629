import AtRestReading
import AtRestSupport

/// A whole Hive value, or the start of one that holds others.
enum HiveToken {
  /// Null or a Boolean.
  case nothing
  case number(Double)
  case text(Bytes)
  case data(Bytes)
  /// Elements have a type byte of their own unless the list gives one for all.
  case list(count: Int, elementType: UInt8?)
  case map(count: Int)
  /// What an app's adapter wrote. From a generated one, `byte` is a class's count of fields or the case of an enum.
  case custom(type: Int, byte: UInt8)

  private static let (double, bool, string): (UInt8, UInt8, UInt8) = (2, 3, 4)
  static let firstCustomType = 32

  /// Types 13 to 15 and 19 to 21 come from Hive CE.
  init(from reader: inout ByteReader, type: UInt8? = nil) throws {
    func count() throws -> Int { Int(try reader.littleEndian(UInt32.self)) }
    func number() throws -> HiveToken { .number(Double(bitPattern: try reader.littleEndian(UInt64.self))) }
    switch try type ?? reader.byte() {
    case 0: self = .nothing
    // Integers, dates and durations are doubles too.
    case 1, Self.double, 16, 20: self = try number()
    case Self.bool:
      try reader.skip(1)
      self = .nothing
    case Self.string: self = .text(try reader.take(reader.littleEndian(UInt32.self)))
    case 5: self = .data(try reader.take(reader.littleEndian(UInt32.self)))
    case 6, 7, 13, 14: self = .list(count: try count(), elementType: Self.double)
    case 8: self = .list(count: try count(), elementType: Self.bool)
    case 9, 15: self = .list(count: try count(), elementType: Self.string)
    case 10, 19: self = .list(count: try count(), elementType: nil)
    case 11: self = .map(count: try count())
    case 12: self = .data(try Self.references(from: &reader))
    // A BigInt, in decimal.
    case 17: self = .text(try reader.take(reader.byte()))
    // A date, and whether it is in UTC.
    case 18:
      self = try number()
      try reader.skip(1)
    case 21: self = .custom(type: Int(try reader.littleEndian(UInt16.self)), byte: try reader.byte())
    case let type where type >= Self.firstCustomType: self = .custom(type: Int(type), byte: try reader.byte())
    default: throw ReadError.damaged("a value of an unknown type")
    }
  }

  /// A `HiveList`: the name of another box, and keys in it.
  private static func references(from reader: inout ByteReader) throws -> Bytes {
    let count = try reader.littleEndian(UInt32.self)
    let start = reader.offset
    try reader.skip(reader.byte())
    for _ in 0..<count { try reader.skip(reader.byte() == 0 ? 4 : reader.byte()) }
    return reader.bytes.slice(start, reader.offset)
  }
}
