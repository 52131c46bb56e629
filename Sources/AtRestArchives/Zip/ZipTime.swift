import AtRestSupport
import Foundation

/// When a member of a zip was last written, in seconds since 1970.
enum ZipTime {
  private static let extendedTimestamp: UInt16 = 0x5455
  /// What Finder and `ditto` write.
  private static let oldUnixField: UInt16 = 0x5855

  static func seconds(inExtraFields fields: Bytes) -> Int? {
    if let field = fields.zipExtraField(extendedTimestamp), field.count >= 5, field[0] & 1 == 1 {
      return field.zip32Number(at: 1)
    }
    return fields.zipExtraField(oldUnixField).flatMap { $0.count >= 8 ? $0.zip32Number(at: 4) : nil }
  }

  /// The header's own time names no zone, so it is taken for UTC.
  static func seconds(dos stamp: UInt32) -> Int? {
    func bits(_ count: UInt32, from lowest: UInt32) -> Int32 { Int32(stamp >> lowest & (1 << count - 1)) }
    var time = tm()
    time.tm_year = 80 + bits(7, from: 25)
    time.tm_mon = bits(4, from: 21) - 1
    time.tm_mday = bits(5, from: 16)
    time.tm_hour = bits(5, from: 11)
    time.tm_min = bits(6, from: 5)
    time.tm_sec = 2 * bits(5, from: 0)
    // Writers that know no date leave zeros, or the first moment that the field can hold.
    let isUnset = stamp <= 0x21 << 16
    return isUnset || !(0..<12).contains(time.tm_mon) || time.tm_mday == 0 ? nil : Int(timegm(&time))
  }
}
