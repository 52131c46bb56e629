import AtRestCodecs
import AtRestReading
import AtRestSupport

/// Decoded pixels.
package struct Picture: Sendable {
  /// How far lossy compression may move a channel of one flat colour.
  static let noise = 12

  let size: PictureSize
  /// Red, green, blue and alpha, row by row.
  let pixels: [UInt8]

  init(size: PictureSize, pixels: [UInt8]) {
    self.size = size
    self.pixels = pixels
  }

  /// Decodes a KTX, AAPL, PNG or JPEG file, told apart by content. Throws `ReadError`.
  package init(_ bytes: Bytes) throws { try self.init(bytes) { _ in } }

  /// `report` is told of a flaw that may have cost some of the pixels.
  package init(_ bytes: Bytes, report: (ReadError) -> Void) throws {
    if Texture.hasSignature(bytes) {
      let texture = try Texture(bytes)
      self = try texture.decode(texture.blocks())
    } else {
      self = try Bitmap(bytes).decode(report: report)
    }
  }

  /// Whether it is one flat colour, or nearly.
  package var isBlank: Bool {
    pixels.withBytes { pixels in
      var index = 4
      while index < pixels.count, abs(Int(pixels[index]) - Int(pixels[index & 3])) <= Self.noise { index += 1 }
      return index == pixels.count
    }
  }

  /// The picture as a PNG file, scaled down if it is longer than `longestSide`.
  package func png(longestSide: Int? = nil) throws -> [UInt8] {
    let side = max(size.width, size.height)
    let wanted = max(1, min(side, longestSide ?? side))
    let (width, height) = (max(1, size.width * wanted / side), max(1, size.height * wanted / side))
    let scaled = wanted == side ? pixels : averaged(width: width, height: height)
    return try withReadErrors { try PNG.encode(scaled, width: width, height: height) }
  }

  /// Fewer pixels, each the mean of those that it covers.
  private func averaged(width: Int, height: Int) -> [UInt8] {
    var scaled: [UInt8] = []
    scaled.reserveCapacity(width * height * 4)
    for y in 0..<height {
      let rows = y * size.height / height..<(y + 1) * size.height / height
      for x in 0..<width {
        let columns = x * size.width / width..<(x + 1) * size.width / width
        for channel in 0..<4 {
          var sum = 0
          for row in rows {
            for column in columns { sum += Int(pixels[(row * size.width + column) * 4 + channel]) }
          }
          scaled.append(UInt8(sum / (rows.count * columns.count)))
        }
      }
    }
    return scaled
  }
}
