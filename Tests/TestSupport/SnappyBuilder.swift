/// Compresses to Snappy's raw format. Repeats become copies, so that a plain search of the result misses them.
package enum SnappyBuilder {
  private static let shortestCopy = 4
  private static let longestCopy = 64

  package static func compress(_ bytes: [UInt8]) -> [UInt8] {
    var block = ProtobufBuilder.varint(bytes.count)
    var lastSeen: [ArraySlice<UInt8>: Int] = [:]
    var literalStart = 0
    var position = 0
    while position + shortestCopy <= bytes.count {
      let earlier = lastSeen.updateValue(position, forKey: bytes[position..<position + shortestCopy])
      guard let earlier, let distance = UInt16(exactly: position - earlier) else {
        position += 1
        continue
      }
      let length = zip(bytes[earlier...], bytes[position...].prefix(longestCopy)).prefix { $0 == $1 }.count
      block += literal(bytes[literalStart..<position])
      block += [UInt8((length - 1) << 2 | 2)] + distance.littleEndianBytes
      position += length
      literalStart = position
    }
    return block + literal(bytes[literalStart...])
  }

  private static func literal(_ bytes: ArraySlice<UInt8>) -> [UInt8] {
    if bytes.isEmpty { return [] }
    if bytes.count <= 60 { return [UInt8((bytes.count - 1) << 2)] + bytes }
    return [0xFC] + UInt32(bytes.count - 1).littleEndianBytes + bytes
  }
}
