import AtRestModel
import AtRestReading
import AtRestSupport

/// What the `lz4` program and most of its bindings write.
struct LZ4FrameReader: StreamingReader, EmbeddedReader {
  let format = Format("LZ4 frame")
  let signature = Signature.firstByte([0x04])

  func recognizes(_ probe: Probe, store: Store?) -> Bool { LZ4FrameStream.hasSignature(probe.bytes) }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try read(frames: LZ4FrameStream(from: stream), with: sink)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let end = try read(startOf: bytes, with: sink)
    guard end < bytes.count else { return }
    let rest = Value(bytes.from(end), .bytes, origin: Value.Origin(offset: end))
    try sink.visit(salvaging: rest, isText: rest.isText)
  }

  func read(startOf bytes: Bytes, with sink: ValueSink) throws -> Int {
    let frames = LZ4FrameStream(from: SourceStream(MemorySource(borrowing: bytes)))
    let outcome = Result { try read(frames: frames, with: sink) }
    // A frame can be long and produce nothing.
    try sink.budget.spend(visited: frames.consumedCount)
    try outcome.get()
    return frames.consumedCount
  }

  private func read(frames: LZ4FrameStream, with sink: ValueSink) throws {
    try sink.budget.spend(visited: 1 << 10)  // Setting up a decompressor is work, however little it produces.
    try sink.at(.layer("LZ4 frame")) { try sink.files.read(frames) }
  }
}

/// Firefox's `.jsonlz4`: a magic, the size and one block.
struct MozillaLZ4Reader: FormatReader {
  let format = Format("Mozilla LZ4")
  let signature = Signature.firstCharacter("m")

  func recognizes(_ probe: Probe, store: Store?) -> Bool { probe.bytes.starts(with: "mozLz40\0") }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    var reader = try ByteReader(bytes, at: 8)
    let size = Int(try reader.littleEndian(UInt32.self))
    guard size <= LZ4Block.highestRatio * reader.remaining else { throw ReadError.corruptBlock }
    try sink.memory.holding(size) {
      try sink.at(.layer("Mozilla LZ4")) {
        try sink.decoded { buffer in
          try buffer.append(atMost: size + LZ4Block.spareRoom) { try LZ4Block.decompress(reader.rest, into: $0) }
          if buffer.count != size { sink.report(.damaged("Mozilla LZ4: the compressed data is cut short")) }
        }
      }
    }
  }
}
