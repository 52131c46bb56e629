import AtRestModel
import AtRestReading
import AtRestSupport

/// A log of Tencent's Mars library, or its `.mmap3` buffer, which is one block and then zeros.
struct XlogReader: FormatReader {
  /// The library's buffer holds 150 KiB, unless an app changes that.
  private static let longestBlock = 1 << 20

  let format = Format("xlog")
  let signature = Signature.firstByte(Array(XlogBlock.magics))

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard let block = XlogBlock(startOf: probe.bytes), block.isConvincing else { return false }
    guard block.isWhole || (store != nil && block.length <= Self.longestBlock) else { return false }
    // Only compressed content is proof enough by itself.
    guard block.kind == .plain || block.kind == .encrypted else { return true }
    let rest = probe.bytes.from(block.length)
    return XlogBlock(startOf: rest) != nil || rest.isAllZeros
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    var offset = 0
    var number = 0
    while offset < bytes.count {
      number += 1
      try sink.at(.position("xlog", "block", number)) {
        if let block = XlogBlock(startOf: bytes.from(offset)), block.isWhole {
          if try !sink.tolerating({ try read(block, with: sink) }) { try carve(block.payload, in: bytes, with: sink) }
          offset += block.length
        } else {
          offset = try readBrokenBlock(in: bytes, at: offset, with: sink)
        }
      }
      offset = bytes.skipZeros(from: offset)
    }
  }

  /// An app that is killed leaves part of a block, and appends to that when it next runs. Returns where it did.
  private func readBrokenBlock(in bytes: Bytes, at start: Int, with sink: ValueSink) throws -> Int {
    sink.report(.damaged("xlog: a block is cut short or corrupt"))
    var end = start + 1
    while end < bytes.count {
      if let next = XlogBlock(startOf: bytes.from(end)), next.isWhole {
        try sink.budget.spend(visited: 1 << 10)
        if next.isConvincing { break }
      }
      end += 1
    }
    let broken = bytes.slice(start, end)
    // The carver finds the other kinds itself.
    if let block = XlogBlock(startOf: broken), block.kind == .deflate || block.kind == .deflatePieces {
      try sink.within(.guess) { try sink.tolerating { try read(block, with: sink) } }
    }
    try carve(broken, in: bytes, with: sink)
    return end
  }

  private func carve(_ part: Bytes, in bytes: Bytes, with sink: ValueSink) throws {
    let value = Value(part, .bytes, origin: Value.Origin(offset: bytes.offset(of: part) ?? 0))
    try sink.visit(salvaging: value, isText: false)
  }

  private func read(_ block: XlogBlock, with sink: ValueSink) throws {
    switch block.kind {
    case .plain:
      try sink.data(block.payload)
    case .deflate:
      try inflate(block.payload, with: sink)
    case .deflatePieces:
      try sink.memory.withBuffer { joined in
        block.joinPieces(into: joined)
        try inflate(joined.bytes, with: sink)
      }
    case .zstd:
      let frame = ZstdFrame(startOf: block.payload)
      if let frame { try sink.files.read(frame.content(with: sink)) }
      guard frame?.bytes.count == block.payload.count else { throw ReadError.damaged("xlog: a block is corrupt") }
    case .encrypted:
      throw ReadError(.encrypted, "xlog: blocks are encrypted with a public key, so only searched as raw bytes")
    }
  }

  /// The stream is flushed after each line and never finished, so running out of it is no damage.
  private func inflate(_ payload: Bytes, with sink: ValueSink) throws {
    try sink.budget.spend(visited: payload.count)
    let stream = InflatingStream(.raw, borrowing: payload)
    let lines = ClosureStream { buffer in
      do {
        return try stream.read(into: buffer)
      } catch is ReadError {
        guard stream.unread.isEmpty else { throw ReadError.damaged("xlog: a block is corrupt") }
        return 0
      }
    }
    try sink.files.read(lines)
  }
}
