import AtRestSupport

/// The picture encodings that are known only by their signature.
enum UndecodedPicture {
  /// Of every picture, decoded or not.
  static let firstBytes: [UInt8] = [0x00, 0x89, 0xAB, 0xFF] + "BGIMR".utf8

  /// Whether the bytes are a picture of any encoding, other than a texture.
  static func isAnyPicture(_ bytes: Bytes) -> Bool {
    switch PictureKind(bytes) {
    case .png: true
    // Its signature is short enough to occur by chance, so a marker has to follow.
    case .jpeg: bytes[3] >= 0xC0 && bytes[3] != 0xFF
    case .ktx, .aapl: false
    case nil: name(of: bytes) != nil
    }
  }

  static func name(of bytes: Bytes) -> String? {
    if bytes[0] == 0 && bytes.from(4).starts(with: "ftyp") { return name(ofBrand: bytes.slice(8, 12)) }
    if bytes.starts(with: "RIFF") && bytes.from(8).starts(with: "WEBP") { return "WebP" }
    if bytes.starts(with: "GIF87a") || bytes.starts(with: "GIF89a") { return bytes.looksLikeText ? nil : "GIF" }
    if bytes.starts(with: "II*\0") && bytes[7] < 0x10 || bytes.starts(with: "MM\0*") && bytes[4] < 0x10 {
      return "TIFF"
    }
    if bytes.starts(with: "BM") && bytes.uint32(at: 6) == 0 && bytes[14] >= 12 && bytes[15] == 0 { return "BMP" }
    if bytes.starts(with: "\0\0\0\u{C}jP  ") { return "JPEG 2000" }
    if bytes.starts(with: "\0\0\0\u{C}JXL ") { return "JPEG XL" }
    if bytes[0] == 0xAB && bytes.from(1).starts(with: "KTX 20") { return "KTX 2" }
    return nil
  }

  /// Films and sound have the same container under other brands.
  private static func name(ofBrand brand: Bytes) -> String? {
    switch brand.string {
    case "heic", "heix", "heim", "heis", "hevc", "hevx": "HEIC"
    case "mif1", "msf1": "HEIF"
    case "avif", "avis": "AVIF"
    default: nil
    }
  }
}
