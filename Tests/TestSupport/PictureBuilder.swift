/// Writes small PDF files.
package enum PDFFixture {
  /// Each page is given by the operators that draw it, with Helvetica as `/F1`.
  package static func file(pages: [String], size: (width: Int, height: Int) = (300, 120), trailer: String = "")
    -> [UInt8]
  {
    let kids = pages.indices.map { "\(4 + 2 * $0) 0 R" }.joined(separator: " ")
    var objects = [
      "<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[\(kids)]/Count \(pages.count)>>",
      "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ].map(\.bytes)
    for page in pages {
      let stream = page.bytes.deflated(.zlib)
      let resources = "/Resources<</Font<</F1 3 0 R>>>>/MediaBox[0 0 \(size.width) \(size.height)]"
      objects.append("<</Type/Page/Parent 2 0 R/Contents \(objects.count + 2) 0 R\(resources)>>".bytes)
      objects.append("<</Filter/FlateDecode/Length \(stream.count)>>\nstream\n".bytes + stream + "\nendstream".bytes)
    }
    var file = "%PDF-1.4\n".bytes
    var table = "xref\n0 \(objects.count + 1)\n0000000000 65535 f \n"
    for (index, object) in objects.enumerated() {
      table += String(10_000_000_000 + file.count).dropFirst() + " 00000 n \n"
      file += "\(index + 1) 0 obj\n".bytes + object + "\nendobj\n".bytes
    }
    table += "trailer\n<</Size \(objects.count + 1)/Root 1 0 R\(trailer)>>\nstartxref\n\(file.count)\n%%EOF\n"
    return file + table.bytes
  }

  /// The operators that draw these lines.
  package static func text(_ lines: [String]) -> String {
    "BT /F1 14 Tf 20 90 Td " + lines.map { "(\($0)) Tj 0 -24 Td " }.joined() + "ET"
  }
}

/// Writes ASTC textures whose 4 by 4 blocks are each one level of grey.
package struct TextureFixture {
  package var format: UInt32 = 0x93B0
  package var width: UInt32
  package var height: UInt32
  private let blocks: [UInt8]

  package init(levels: [UInt8], across: Int) {
    (width, height) = (UInt32(across * 4), UInt32(levels.count / across * 4))
    blocks = levels.flatMap { [0xFC, 0xFD, 255, 255, 255, 255, 255, 255, $0, $0, $0, $0, $0, $0, 255, 255] }
  }

  private var lzfse: [UInt8] { "bvx-".bytes + Self.counted(blocks) + "bvx$".bytes }
  private var formatAndSize: [UInt8] { [format, 0x1908, width, height].flatMap(\.littleEndianBytes) }

  package func ktx(compressed: Bool) -> [UInt8] {
    var file: [UInt8] = [0xAB] + "KTX 11".bytes + [0xBB, 0x0D, 0x0A, 0x1A, 0x0A, 1, 2, 3, 4]
    file += [UInt8](repeating: 0, count: 12) + formatAndSize
    file += [UInt32(1), 0, 1, 1].flatMap(\.littleEndianBytes)
    file += Self.counted(compressed ? Self.counted("Compression_APPLE\0APPL\0".bytes) + [0] : [])
    return file + Self.counted(compressed ? "LZFS".bytes + Self.counted(lzfse) : blocks)
  }

  package func aapl(compressed: Bool, plainTag: String = "astc") -> [UInt8] {
    func chunk(_ tag: String, _ body: [UInt8]) -> [UInt8] { UInt32(body.count).littleEndianBytes + tag.bytes + body }
    let head = chunk("HEAD", [UInt8](repeating: 0, count: 16) + formatAndSize)
    let texture = compressed ? chunk("LZFS", Self.counted(lzfse)) : chunk(plainTag, Self.counted(blocks))
    return "AAPL\r\n\u{1A}\n".bytes + head + chunk("FILL", [0, 0]) + texture
  }

  private static func counted(_ bytes: [UInt8]) -> [UInt8] { UInt32(bytes.count).littleEndianBytes + bytes }
}
