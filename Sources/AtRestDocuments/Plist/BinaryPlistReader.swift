import AtRestModel
import AtRestReading
import AtRestSupport

/// A binary property list, which may be a keyed archive.
struct BinaryPlistReader: FormatReader {
  let format = Format("binary property list")
  var signature: Signature { .firstCharacter("b") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    // Every real one has a NUL in its trailer, which prose about the format has not.
    probe.bytes.starts(with: "bplist") && probe.bytes[6].isDigit && probe.bytes[7].isDigit
      && (store != nil || !probe.bytes.looksLikeText || probe.bytes.firstIndex(of: 0) != nil)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard bytes[6] == "0" else { throw ReadError(.unsupported, "only version 0 is understood") }
    try PlistWalker.walkDocument(BinaryPlist(bytes), with: sink)
  }
}
