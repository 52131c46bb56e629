/// A 64-bit executable with the given sections, and nothing else that a loader would need.
package struct MachOBuilder {
  package enum Processor: Int {
    case x86 = 0x0100_0007
    case arm64 = 0x0100_000C
  }

  /// Where the first section lies in a thin file. Each starts at a multiple of 16.
  package static let firstOffset = 1024

  private let processor: Processor
  private var sections: [(name: String, bytes: [UInt8])] = []
  /// Marks this many bytes from `firstOffset` on as encrypted by the App Store.
  package var encryptedCount = 0

  package init(_ processor: Processor = .arm64, code: [UInt8] = [], strings: [String] = [], constants: [UInt8] = []) {
    self.processor = processor
    add("__text", code)
    add("__cstring", strings.flatMap { $0.bytes + [0] })
    add("__const", constants)
  }

  package mutating func add(_ section: String, _ bytes: [UInt8]) {
    if !bytes.isEmpty { sections.append((section, bytes)) }
  }

  package var bytes: [UInt8] {
    var headers: [UInt8] = []
    var body: [UInt8] = []
    for (name, bytes) in sections {
      let offset = Self.firstOffset + body.count
      headers += name.bytes.padded(to: 16) + "__TEXT".bytes.padded(to: 16)
      headers += Self.words(offset, 1, bytes.count, 0, offset, 4, 0, 0, name == "__cstring" ? 2 : 0, 0, 0, 0)
      body += bytes.padded(to: (bytes.count + 15) & ~15)
    }
    let size = Self.firstOffset + body.count
    let segment =
      Self.words(0x19, 72 + headers.count) + "__TEXT".bytes.padded(to: 16)
      + Self.words(0, 1, size, 0, 0, 0, size, 0, 5, 5, sections.count, 0)
    let encryption = Self.words(0x2C, 24, Self.firstOffset, encryptedCount, encryptedCount > 0 ? 1 : 0, 0)
    let commands = segment + headers + encryption
    let header = Self.words(0xFEED_FACF, processor.rawValue, 0, 2, 2, commands.count, 0, 0)
    return FuzzCorpus.add((header + commands).padded(to: Self.firstOffset) + body, as: "mach-o")
  }

  package static func fat(_ slices: [MachOBuilder]) -> [UInt8] {
    var table = [0xCAFE_BABE, slices.count]
    var body: [UInt8] = []
    for slice in slices {
      let bytes = slice.bytes
      table += [slice.processor.rawValue, 0, firstOffset + body.count, bytes.count, 4]
      body += bytes
    }
    return FuzzCorpus.add(table.flatMap { UInt32($0).bigEndianBytes }.padded(to: firstOffset) + body, as: "mach-o")
  }

  /// The arm64 code of a function that returns a Swift string of up to 15 bytes of ASCII.
  package static func code(returning text: String) -> [UInt8] {
    let bytes = text.bytes.padded(to: 15) + [0xE0 | UInt8(text.utf8.count)]
    let moves = (0..<8).flatMap { index -> [UInt8] in
      let half = Int(bytes[2 * index]) | Int(bytes[2 * index + 1]) << 8
      let opcode = index % 4 == 0 ? 0xD280_0000 : 0xF280_0000
      return words(opcode | (index % 4) << 21 | half << 5 | index / 4)
    }
    return moves + words(0xD65F_03C0)
  }

  private static func words(_ numbers: Int...) -> [UInt8] { numbers.flatMap { UInt32($0).littleEndianBytes } }
}

extension [UInt8] {
  fileprivate func padded(to length: Int) -> [UInt8] { self + repeatElement(0, count: length - count) }
}
