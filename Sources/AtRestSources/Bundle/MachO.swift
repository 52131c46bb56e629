import AtRestDocuments
import AtRestReading
import AtRestSupport

/// An executable or a library, thin or fat. It reads from front to back, so one pass serves a stream.
struct MachO {
  private enum Magic {
    static let fat: UInt32 = 0xCAFE_BABE
    static let fat64: UInt32 = 0xCAFE_BABF
    static let thin: UInt32 = 0xFEED_FACE
    static let thin64: UInt32 = 0xFEED_FACF
    static let signature: UInt32 = 0xFADE_0CC0
    static let entitlements: UInt32 = 0xFADE_7171
  }

  private static let entitlementsSlot = 5
  private static let mostSlices = 8

  let file: RangeReader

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

  func sliceOffsets() throws -> [Int] {
    let (magic, count) = try file.withBytes(at: 0, count: 8) { ($0.bigEndian(UInt32.self, at: 0), $0.big32(at: 4)) }
    guard magic == Magic.fat || magic == Magic.fat64 else { return [0] }
    let width = magic == Magic.fat ? 20 : 32
    return try file.withBytes(at: 8, count: min(count, Self.mostSlices) * width) { table in
      stride(from: 0, to: table.count, by: width).map { entry in
        magic == Magic.fat ? table.big32(at: entry + 8) : Int(min(table.bigEndian(UInt64.self, at: entry + 8), 1 << 60))
      }.sorted()
    }
  }

  /// Nil if no Mach-O header is there.
  func slice(at start: Int) throws -> MachOSlice? {
    let header = try file.withBytes(at: start, count: 28) {
      (magic: $0.littleEndian(UInt32.self, at: 0), processor: $0.little32(at: 4), commandsSize: $0.little32(at: 20))
    }
    guard header.magic == Magic.thin || header.magic == Magic.thin64 else { return nil }
    return try file.withBytes(at: start + (header.magic == Magic.thin ? 28 : 32), count: header.commandsSize) {
      MachOSlice(at: start, processor: header.processor, commands: $0)
    }
  }

  private func entitlements(ofSliceAt start: Int) throws -> PropertyList? {
    guard let slice = try slice(at: start) else { return nil }
    // A simulator build is signed too, but with the entitlements that it needs on the Mac.
    if let section = slice.sections.last(where: { $0.name == "__entitlements" && $0.segment == "__TEXT" }) {
      return try plist(at: section.range.lowerBound, count: section.range.count)
    }
    return try slice.signatureOffset.flatMap(entitlements(inSignatureAt:))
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
  func little32(at offset: Int) -> Int { Int(littleEndian(UInt32.self, at: offset)) }
}
