import AtRestSupport

/// Two-dimensional ASTC textures, as the Khronos Data Format Specification defines them under the HDR profile.
///
/// A texture is rows of 16-byte blocks. A block holds up to four pairs of endpoint colours, and a grid of weights that
/// place each pixel between the two colours of its pair.
package enum ASTC {
  package static let bytesPerBlock = 16

  /// The pixels that one block covers.
  package struct Footprint: Hashable, Sendable {
    /// In the order of OpenGL's format numbers.
    package static let all = [
      Footprint(4, 4), Footprint(5, 4), Footprint(5, 5), Footprint(6, 5), Footprint(6, 6), Footprint(8, 5),
      Footprint(8, 6), Footprint(8, 8), Footprint(10, 5), Footprint(10, 6), Footprint(10, 8), Footprint(10, 10),
      Footprint(12, 10), Footprint(12, 12),
    ]

    package let width: Int
    package let height: Int

    private init(_ width: Int, _ height: Int) {
      self.width = width
      self.height = height
    }

    var pixelCount: Int { width * height }
  }

  /// Red, green, blue and alpha, row by row. Whatever is brighter than white is clamped. An illegal block is magenta.
  package static func decode(
    _ blocks: Bytes, footprint: Footprint, width: Int, height: Int
  ) throws(CodecError) -> [UInt8] {
    let byteCount = try RGBA.byteCount(width: width, height: height)
    let across = (width + footprint.width - 1) / footprint.width
    let down = (height + footprint.height - 1) / footprint.height
    guard blocks.count >= across * down * bytesPerBlock else { throw .damaged("the texture is cut short") }

    let decoder = BlockDecoder(footprint)
    defer { withExtendedLifetime(decoder) {} }
    let pictureRowLength = width * RGBA.bytesPerPixel
    let tileRowLength = footprint.width * RGBA.bytesPerPixel
    var picture = [UInt8](repeating: 0, count: byteCount)
    picture.withUnsafeMutableBytes { buffer in
      guard let start = buffer.baseAddress else { return }
      let pixels = MutableBytes(start: start, count: buffer.count)
      for index in 0..<across * down {
        let tile = decoder.pixels(of: Block(blocks.from(index * bytesPerBlock)))
        let top = index / across * footprint.height
        let left = index % across * tileRowLength
        // Slices are cut to fit, which drops what overhangs the right and bottom edges.
        for y in 0..<footprint.height {
          let row = pixels.from((top + y) * pictureRowLength).upTo(pictureRowLength)
          row.from(left).copy(from: tile.from(y * tileRowLength).upTo(tileRowLength))
        }
      }
    }
    return picture
  }
}
