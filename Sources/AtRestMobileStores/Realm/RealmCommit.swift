import AtRestReading
import AtRestSupport

/// One version of the database. The file's header points to two: the current one and the one before.
struct RealmCommit {
  static let fileHeaderSize = 24
  private static let knownFormats = 2...24
  private static let footerMagic: UInt64 = 0x3034_1252_37E5_26C8

  private enum Slot {
    static let tableNames = 0, tables = 1, fileSize = 2, freeOffsets = 3, freeLengths = 4, history = 8
  }

  let top: RealmNode
  let format: Int

  var usesClusters: Bool { format >= 10 }
  var keepsDictionariesInClusters: Bool { format < 23 }

  static func hasSignature(_ file: Bytes) -> Bool {
    guard file[16] == UInt8(ascii: "T"), file.count >= fileHeaderSize, file.from(16).starts(with: "T-DB") else {
      return false
    }
    // Text can have those four letters there, but not two offsets before them.
    return file[15] == 0 && (file[7] == 0 || file[7] == 0xFF)
  }

  /// Nil if nothing was ever committed.
  static func current(in file: Bytes) throws -> RealmCommit? {
    guard hasSignature(file) else { throw ReadError.damaged("the header is lost") }
    let side = Int(file[23] & 1)
    let ref = side == 0 && topRef(in: file, side: 0) == -1 ? try refInFooter(of: file) : topRef(in: file, side: side)
    if ref == 0 { return nil }
    let format = Int(file[20 + side])
    guard knownFormats.contains(format) else {
      throw ReadError(.unsupported, "file format \(format) is not known, so only searched as raw bytes")
    }
    guard let top = RealmNode(in: file, at: ref), top.hasRefs, top.count >= 2 else {
      throw ReadError.damaged("the list of classes is lost")
    }
    return RealmCommit(top: top, format: format)
  }

  var previous: RealmCommit? {
    let side = Int(~top.file[23] & 1)
    let format = Int(top.file[20 + side])
    guard Self.knownFormats.contains(format) else { return nil }
    return RealmNode(in: top.file, at: Self.topRef(in: top.file, side: side)).map {
      RealmCommit(top: $0, format: format)
    }
  }

  func tableNames() throws -> RealmLeaf { try RealmLeaf(top.child(Slot.tableNames), of: .string) }
  func tables() throws -> RealmNode { try top.child(Slot.tables) }

  func forEachHistoryNode(paying sink: ValueSink, _ body: (RealmNode) throws -> Void) throws {
    guard let root = try top.optionalChild(Slot.history) else { return }
    var (pending, visited) = ([root], Set([root.ref]))
    while let node = pending.popLast() {
      try body(node)
      guard node.hasRefs, node.width > 0 else { continue }
      try sink.budget.spend(visited: node.count)
      for index in 0..<node.count {
        if let child = RealmNode(in: top.file, at: node[index]), visited.insert(child.ref).inserted {
          pending.append(child)
        }
      }
    }
  }

  /// The parts of the file that are neither free nor a log of past changes.
  func rangesInUse(paying sink: ValueSink) throws -> [Range<Int>] {
    var unused = try freeSpace().blocks
    try forEachHistoryNode(paying: sink) { unused.append($0.ref..<min($0.end, top.file.count)) }
    var ranges: [Range<Int>] = []
    var start = 0
    for block in RealmFreeSpace(unused).blocks {
      ranges.append(start..<block.lowerBound)
      start = block.upperBound
    }
    return ranges + [start..<top.file.count]
  }

  /// The parts of the file that this commit does not use.
  func freeSpace() throws -> RealmFreeSpace {
    let size = top.file.count
    var blocks: [Range<Int>] = []
    if let offsets = try top.optionalChild(Slot.freeOffsets), let lengths = try top.optionalChild(Slot.freeLengths) {
      guard offsets.count == lengths.count, offsets.count <= size / 8 else {
        throw offsets.damage("is no list of free blocks")
      }
      for index in 0..<offsets.count where (0..<size).contains(offsets[index]) && lengths[index] > 0 {
        blocks.append(offsets[index]..<offsets[index] + min(lengths[index], size - offsets[index]))
      }
    }
    // A commit that failed, or a compaction, can leave data past the recorded size.
    if let used = top.tagged(Slot.fileSize), used >= top.end, used < size - 16 { blocks.append(used..<size) }
    return RealmFreeSpace(blocks)
  }

  private static func topRef(in file: Bytes, side: Int) -> Int { Int(file.littleEndian(Int64.self, at: 8 * side)) }

  /// A file that was written in one go ends with its top ref. Encryption pads that to a whole page.
  private static func refInFooter(of file: Bytes) throws -> Int {
    let last = (file.skipBack(from: file.count) { $0 == 0 } - 8) & ~7
    for offset in stride(from: last, to: max(fileHeaderSize, last - RealmEncryption.pageSize), by: -8)
    where file.littleEndian(UInt64.self, at: offset) == footerMagic {
      return Int(file.littleEndian(Int64.self, at: offset - 8))
    }
    throw ReadError.damaged("the end of the file is lost")
  }
}

/// Ranges of a file, in order, with those that touch joined.
struct RealmFreeSpace {
  private(set) var blocks: [Range<Int>] = []

  init(_ unsorted: [Range<Int>]) {
    for block in unsorted.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if let last = blocks.last, block.lowerBound <= last.upperBound {
        blocks[blocks.count - 1] = last.lowerBound..<max(last.upperBound, block.upperBound)
      } else {
        blocks.append(block)
      }
    }
  }

  func contains(_ offset: Int) -> Bool {
    var (low, high) = (0, blocks.count)
    while low < high {
      let middle = (low + high) / 2
      if blocks[middle].upperBound <= offset { low = middle + 1 } else { high = middle }
    }
    return low < blocks.count && blocks[low].contains(offset)
  }
}
