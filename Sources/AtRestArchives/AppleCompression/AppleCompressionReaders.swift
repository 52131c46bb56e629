import AtRestModel
import AtRestReading
import AtRestSupport

/// What `NSData.compressed(using: .lzfse)` writes.
struct LZFSEReader: StreamingReader {
  let format = Format("LZFSE")
  let signature = Signature.firstCharacter("b")

  func recognizes(_ probe: Probe, store: Store?) -> Bool { probe.bytes.startsWithBlock("bvx", kinds: "-n12") }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try sink.budget.spend(visited: 1 << 10)  // Setting up a decompressor is work, however little it produces.
    try sink.at(.layer("LZFSE")) { try sink.files.read(LZFSEStream(from: stream)) }
  }
}

/// What `NSData.compressed(using: .lz4)` writes.
struct AppleLZ4Reader: StreamingReader {
  let format = Format("LZ4")
  let signature = Signature.firstCharacter("b")

  func recognizes(_ probe: Probe, store: Store?) -> Bool { probe.bytes.startsWithBlock("bv4", kinds: "-1") }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try sink.budget.spend(visited: 1 << 10)
    try sink.at(.layer("LZ4")) { try sink.files.read(AppleLZ4Stream(from: stream)) }
  }
}

extension Bytes {
  /// Text such as base64 can start with the magic too, but then the size after it would be 144 MiB or more.
  fileprivate func startsWithBlock(_ magic: StaticString, kinds: StaticString) -> Bool {
    starts(with: magic) && count >= 8 && Bytes(kinds).contains(self[3]) && self[7] < 0x09
  }
}
