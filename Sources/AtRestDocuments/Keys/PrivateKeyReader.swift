import AtRestModel
import AtRestReading
import AtRestSupport

/// Hands over a binary private key in its PEM spelling, which is the one that detectors know.
struct PrivateKeyReader: FormatReader {
  /// Enough for an RSA key of 16,384 bits.
  private static let longestKey = 10 << 10

  let format = Format("private key or PKCS#12")
  /// Its first byte is the digit 0, and asking about all text that starts so would cost more.
  var signature: Signature { .anyBinary }

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { byte == DERElement.sequence }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { BinaryKey(probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    switch BinaryKey(bytes) {
    case .key(let key, let standard):
      if !KeyArmor.enclosesValue(of: sink) { try handOver(key, standard: standard, with: sink) }
    case .encrypted(let what):
      sink.report(ReadError(.encrypted, "\(what) is protected by a password"))
    case .cutShort:
      sink.report(.damaged("a private key or PKCS#12 file is cut short"))
    case nil:
      break
    }
    try sink.salvage(Value(bytes, .bytes), isText: false)
  }

  /// The text is not on the disk, so it is only searched: nothing lists it, and it has no lines for a location to name.
  private func handOver(_ key: Bytes, standard: StaticString, with sink: ValueSink) throws {
    let pem = KeyArmor.pkcs8.description + Base64.encode(key.upTo(Self.longestKey).array)
    try "\(standard), shown in base64".withBytes { note in
      try sink.at(.encoding("DER", note: note)) {
        try pem.withBytes { try sink.visit(Value($0, .text)) {} }
      }
    }
  }
}
