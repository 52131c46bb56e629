import AtRestSupport

/// The picture encodings that are decoded.
package enum PictureKind {
  case png, jpeg, ktx, aapl

  package init?(_ file: Bytes) {
    if file.bigEndian(UInt64.self, at: 0) == 0x8950_4E47_0D0A_1A0A {
      self = .png
    } else if file.bigEndian(UInt32.self, at: 0) >> 8 == 0xFF_D8FF {
      self = .jpeg
    } else if file[0] == 0xAB && file.from(1).starts(with: "KTX 11") && file[7] == 0xBB
      && file.from(8).starts(with: "\r\n\u{1A}\n")
    {
      self = .ktx
    } else if file.starts(with: "AAPL\r\n\u{1A}\n") {
      self = .aapl
    } else {
      return nil
    }
  }

  /// Whether it is one of the two forms in which iOS keeps snapshots.
  package var isTexture: Bool { self == .ktx || self == .aapl }
}
