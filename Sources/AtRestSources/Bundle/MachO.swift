import AtRestDocuments
import AtRestReading
import AtRestSupport

/// Finds the entitlements in an executable, thin or fat. It reads from front to back, so one pass serves a stream.
struct MachO {
  private enum Magic {
    static let fat: UInt32 = 0xCAFE_BABE
    static let fat64: UInt32 = 0xCAFE_BABF
    static let thin: UInt32 = 0xFEED_FACE
    static let thin64: UInt32 = 0xFEED_FACF
    static let signature: UInt32 = 0xFADE_0CC0
    static let entitlements: UInt32 = 0xFADE_7171
  }

  /// Offsets count from the start of the slice.
  private struct Layout {
    var signatureOffset: Int?
    var entitlementsSection: (offset: Int, size: Int)?
  }

  private static let segment64Command = 0x19
  private static let signatureCommand = 0x1D
  private static let entitlementsSlot = 5
  private static let mostSlices = 8

  private let file: RangeReader

  init(_ executable: Entry) throws {
    file = try RangeReader(executable)
  }

  /// Those of the first slice that has any.
  func entitlements() throws -> PropertyList? {
    for slice in try sliceOffsets() {
      if let plist = try? entitlements(ofSliceAt: slice) { return plist }
    }
    return nil
  }

  private func sliceOffsets() throws -> [Int] {
    let (magic, count) = try file.withBytes(at: 0, count: 8) { ($0.bigEndian(UInt32.self, at: 0), $0.big32(at: 4)) }
    guard magic == Magic.fat || magic == Magic.fat64 else { return [0] }
    let width = magic == Magic.fat ? 20 : 32
    return try file.withBytes(at: 8, count: min(count, Self.mostSlices) * width) { table in
      stride(from: 0, to: table.count, by: width).map { entry in
        magic == Magic.fat ? table.big32(at: entry + 8) : Int(min(table.bigEndian(UInt64.self, at: entry + 8), 1 << 60))
      }.sorted()
    }
  }

  private func entitlements(ofSliceAt slice: Int) throws -> PropertyList? {
    let (magic, commandsSize) = try file.withBytes(at: slice, count: 28) {
      ($0.littleEndian(UInt32.self, at: 0), $0.little32(at: 20))
    }
    guard magic == Magic.thin || magic == Magic.thin64 else { return nil }
    let layout = try file.withBytes(at: slice + (magic == Magic.thin ? 28 : 32), count: commandsSize, Self.layout)
    // A simulator build is signed too, but with the entitlements that it needs on the Mac.
    if let section = layout.entitlementsSection { return try plist(at: slice + section.offset, count: section.size) }
    return try layout.signatureOffset.flatMap { try entitlements(inSignatureAt: slice + $0) }
  }

  private static func layout(ofCommands commands: Bytes) -> Layout {
    var (layout, rest) = (Layout(), commands)
    while rest.little32(at: 4) >= 8 {
      let command = rest.upTo(rest.little32(at: 4))
      rest = rest.from(command.count)
      if command.little32(at: 0) == signatureCommand { layout.signatureOffset = command.little32(at: 8) }
      guard command.little32(at: 0) == segment64Command else { continue }
      for section in stride(from: 72, to: command.count, by: 80).map(command.from)
      where section.starts(with: "__entitlements\0\0__TEXT\0") {
        layout.entitlementsSection = (offset: section.little32(at: 48), size: section.little32(at: 40))
      }
    }
    return layout
  }

  private func entitlements(inSignatureAt start: Int) throws -> PropertyList? {
    let slotCount = try file.withBytes(at: start, count: 12) {
      $0.bigEndian(UInt32.self, at: 0) == Magic.signature ? $0.big32(at: 8) : 0
    }
    let blob = try file.withBytes(at: start + 12, count: slotCount * 8) { slots in
      stride(from: 0, to: slots.count, by: 8).first { slots.big32(at: $0) == Self.entitlementsSlot }
        .map { start + slots.big32(at: $0 + 4) }
    }
    guard let blob else { return nil }
    let length = try file.withBytes(at: blob, count: 8) {
      $0.bigEndian(UInt32.self, at: 0) == Magic.entitlements ? $0.big32(at: 4) : 0
    }
    return length > 8 ? try plist(at: blob + 8, count: length - 8) : nil
  }

  private func plist(at offset: Int, count: Int) throws -> PropertyList {
    try file.withBytes(at: offset, count: count) { bytes in
      // Text may be padded with zeros, but the end of a binary property list is its own.
      try PropertyList(bytes.starts(with: "bplist") ? bytes : bytes.upTo(bytes.skipBack(from: count) { $0 == 0 }))
    }
  }
}

extension Bytes {
  fileprivate func big32(at offset: Int) -> Int { Int(bigEndian(UInt32.self, at: offset)) }
  fileprivate func little32(at offset: Int) -> Int { Int(littleEndian(UInt32.self, at: offset)) }
}
