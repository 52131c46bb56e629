/// Hermes bytecode with a string table and two empty functions.
package func hermesBytecode(version: Int = 96, strings: [String], identifiers: [String] = []) -> [UInt8] {
  func words(_ numbers: [Int]) -> [UInt8] { numbers.flatMap { UInt32($0).littleEndianBytes } }
  func zeros(_ count: Int) -> [UInt8] { Array(repeating: 0, count: count) }
  var table: [Int] = []
  var overflow: [Int] = []
  var storage: [UInt8] = []
  for text in strings + identifiers {
    let wide = text.utf8.count == text.utf16.count ? 0 : 1
    if text.utf16.count < 255 {
      table.append(text.utf16.count << 24 | storage.count << 1 | wide)
    } else {
      table.append(255 << 24 | overflow.count | wide)
      overflow += [storage.count, text.utf16.count]
    }
    storage += wide == 0 ? text.bytes : text.utf16.flatMap(\.littleEndianBytes)
  }
  let counts = [2, 2, identifiers.count, table.count, overflow.count / 2, storage.count]
  var file = words([0x03BC_1FC6, 0x1F19_03C1, version]) + zeros(28) + words(counts) + zeros(64)
  file += zeros(version < 97 ? 32 : 24) + words([strings.count, 1 << 31 | identifiers.count])
  file += zeros(4 * identifiers.count) + words(table + overflow) + storage
  return FuzzCorpus.add(file, as: "hermes")
}
