import AtRestSupport

/// Writes a Realm file node by node. A method that appends a node returns its ref, which is its offset.
package final class RealmBuilder {
  package struct Column {
    package var name: String
    package var type: Int
    package var attributes: Int

    package init(_ name: String, type: Int = 2, attributes: Int = 0) {
      (self.name, self.type, self.attributes) = (name, type, attributes)
    }
  }

  private var bytes = [UInt8](repeating: 0, count: 24)

  package init() {}

  /// The ref that the next node gets.
  package var end: Int { bytes.count }

  /// A number in a slot that could also hold a ref.
  package static func tagged(_ number: Int) -> Int { number << 1 | 1 }

  // MARK: Nodes

  package func node(flags: UInt8, count: Int, payload: [UInt8]) -> Int {
    let ref = end
    bytes += "AAAA".bytes + [flags]
    bytes += UInt32(count).bigEndianBytes.dropFirst()
    bytes += payload + [UInt8](repeating: 0, count: -payload.count & 7)
    return ref
  }

  package func integers(_ values: [Int], flags: UInt8 = 0) -> Int {
    node(flags: flags | 7, count: values.count, payload: values.flatMap { Int64($0).littleEndianBytes })
  }

  package func refs(_ values: [Int]) -> Int { integers(values, flags: 0x40) }
  package func inner(_ values: [Int]) -> Int { integers(values, flags: 0xC0) }
  package func blob(_ content: [UInt8]) -> Int { node(flags: 0x10, count: content.count, payload: content) }

  /// Cells of 32 bytes.
  package func shortStrings(_ strings: [String]) -> Int {
    let cells = strings.flatMap { string -> [UInt8] in
      let padding = 31 - string.utf8.count
      return string.bytes + [UInt8](repeating: 0, count: padding) + [UInt8(padding)]
    }
    return node(flags: 0x0E, count: strings.count, payload: cells)
  }

  package func mediumBinaries(_ values: [[UInt8]]) -> Int {
    let ends = values.reduce(into: [Int]()) { $0.append(($0.last ?? 0) + $1.count) }
    return refs([integers(ends), blob(values.flatMap { $0 })])
  }

  package func mediumStrings(_ strings: [String]) -> Int { mediumBinaries(strings.map { $0.bytes + [0] }) }
  package func bigStrings(_ strings: [String]) -> Int { integers(strings.map { blob($0.bytes + [0]) }, flags: 0x60) }

  /// A mixed leaf of strings, then small integers, then collections of type 19 (list) or 21 (dictionary).
  package func mixed(strings: [String] = [], numbers: [Int] = [], collections: [(type: Int, ref: Int)] = []) -> Int {
    var descriptors: [Int] = strings.indices.map { $0 << 8 | 0x63 }
    descriptors += numbers.map { $0 << 8 | 1 }
    for (index, collection) in collections.enumerated() { descriptors.append(index << 8 | (0x81 + collection.type)) }
    return refs([integers(descriptors), 0, 0, mediumStrings(strings), refs(collections.map(\.ref))])
  }

  // MARK: Tables

  package func spec(_ columns: [Column], subspecs: [Int] = [], enumerations: [Int] = []) -> Int {
    refs([
      integers(columns.map(\.type)), shortStrings(columns.map(\.name)), integers(columns.map(\.attributes)),
      refs(subspecs), refs(enumerations), integers(Array(columns.indices)),
    ])
  }

  package func cluster(rows: Int, _ leaves: [Int]) -> Int { refs([Self.tagged(rows)] + leaves) }

  /// A table of format 10 or later. `primaryKey` is a position in `columns`.
  package func table(_ columns: [Column], root: Int, primaryKey: Int? = nil, enumerations: [Int] = []) -> Int {
    let unused = [Int](repeating: 0, count: 8)
    return refs([spec(columns, enumerations: enumerations), 0, root] + unused + [primaryKey.map(Self.tagged) ?? 0])
  }

  package func top(_ tables: KeyValuePairs<String, Int>, free: [Range<Int>] = []) -> Int {
    refs([
      shortStrings(tables.map(\.key)), refs(tables.map(\.value)), 0, integers(free.map(\.lowerBound)),
      integers(free.map(\.count)),
    ])
  }

  // MARK: Files

  package func file(top: Int, previous: Int = 0, format: UInt8 = 24) -> [UInt8] {
    let refs = Int64(top).littleEndianBytes + Int64(previous).littleEndianBytes
    return refs + "T-DB".bytes + [format, format, 0, 0] + Array(bytes.dropFirst(24))
  }

  package func streamingFile(top: Int) -> [UInt8] {
    file(top: -1) + Int64(top).littleEndianBytes + UInt64(0x3034_1252_37E5_26C8).littleEndianBytes
  }

  package static func encrypted(_ plain: [UInt8], key: [UInt8], counter: UInt32 = 1) -> [UInt8] {
    var file: [UInt8] = []
    for (number, start) in stride(from: 0, to: plain.count, by: 4096).enumerated() {
      let zeros = [UInt8](repeating: 0, count: 4096)
      if number % 64 == 0 { file += zeros }
      let iv = counter.littleEndianBytes + UInt64(start).littleEndianBytes
      let page = Array((Array(plain[start...].prefix(4096)) + zeros).prefix(4096))
      let ciphertext = AES(.cbc, key: Array(key.prefix(32)), iv: iv, encrypting: true)?.transformed(page) ?? []
      let hmac = ciphertext.withBytes { Digest.sha224.hmac($0, key: Array(key.suffix(32))) }
      let entry = number / 64 * 65 * 4096 + number % 64 * 64
      file.replaceSubrange(entry..<entry + 36, with: counter.littleEndianBytes + hmac + (counter - 1).littleEndianBytes)
      file += ciphertext
    }
    return file
  }
}
