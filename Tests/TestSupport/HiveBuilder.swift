import AtRestReading
import AtRestSupport

/// A value as Hive writes it.
package struct HiveValue: Sendable, ExpressibleByStringLiteral {
  package let bytes: [UInt8]

  package init(type: UInt8, _ parts: [UInt8]...) {
    bytes = [type] + parts.joined()
  }

  package init(stringLiteral text: String) { self = .string(text) }

  package static func string(_ text: String) -> HiveValue { HiveValue(type: 4, sized(text.bytes)) }
  package static func integer(_ number: Int) -> HiveValue { HiveValue(type: 1, double(Double(number))) }

  package static func list(_ values: [HiveValue]) -> HiveValue {
    HiveValue(type: 10, count(values.count), values.flatMap(\.bytes))
  }

  package static func map(_ pairs: [(HiveValue, HiveValue)]) -> HiveValue {
    HiveValue(type: 11, count(pairs.count), pairs.flatMap { $0.bytes + $1.bytes })
  }

  /// A class, as its generated adapter writes it.
  package static func object(id: UInt8, _ fields: KeyValuePairs<UInt8, HiveValue>) -> HiveValue {
    HiveValue(type: id + 32, [UInt8(fields.count)], fields.flatMap { [$0.key] + $0.value.bytes })
  }

  package static func enumCase(id: UInt8, _ index: UInt8) -> HiveValue { HiveValue(type: id + 32, [index]) }

  package static func count(_ count: Int) -> [UInt8] { UInt32(count).littleEndianBytes }
  package static func sized(_ bytes: [UInt8]) -> [UInt8] { count(bytes.count) + bytes }
  package static func double(_ number: Double) -> [UInt8] { number.bitPattern.littleEndianBytes }
}

/// Writes a Hive box.
package struct HiveBuilder {
  package private(set) var bytes: [UInt8] = []
  private let key: [UInt8]?
  /// As in some versions of Hive CE, which leave the key out of them.
  package var hasPlainChecksums = false
  private var random = SeededRandom(seed: 1)

  /// A key has 32 bytes.
  package init(key: [UInt8]? = nil) {
    self.key = key
  }

  /// Nil removes the key.
  package mutating func put(_ key: String, _ value: HiveValue?) { add([1, UInt8(key.utf8.count)] + key.bytes, value) }
  package mutating func put(_ key: UInt32, _ value: HiveValue?) { add([0] + key.littleEndianBytes, value) }

  private mutating func add(_ encodedKey: [UInt8], _ value: HiveValue?) {
    let body = encodedKey + (value.map { encrypted($0.bytes) } ?? [])
    let content = HiveValue.count(body.count + 8) + body
    let seed = (hasPlainChecksums ? nil : key)?.withBytes(Digest.sha256.hash).withBytes { crc32(of: $0) } ?? 0
    bytes += content + content.withBytes { crc32(of: $0, continuing: seed) }.littleEndianBytes
  }

  private mutating func encrypted(_ plain: [UInt8]) -> [UInt8] {
    let iv = random.bytes(16)
    guard let key, let aes = AES(.cbc, key: key, iv: iv, encrypting: true) else { return plain }
    let padding = 16 - plain.count % 16
    return iv + aes.transformed(plain + repeatElement(UInt8(padding), count: padding))
  }
}
