import AtRestSupport
import CPNG

/// A PNG file, which it borrows. libpng decodes it.
package struct PNG: BitmapFile {
  private let chunks: PNGChunks

  package var width: Int { chunks.width }
  package var height: Int { chunks.height }

  /// Reads the size, and decodes nothing.
  package init(_ file: Bytes) throws(CodecError) {
    chunks = try PNGChunks(file)
  }

  package func pixels(warn: (String) -> Void) throws(CodecError) -> [UInt8] {
    let byteCount = try RGBA.byteCount(width: width, height: height)
    let file = try chunks.plainFile()
    if chunks.has16BitSamples {
      // Asked for 8 bits, libpng brightens these as linear light, and some releases garble the interlaced ones.
      var samples = [UInt16](repeating: 0, count: byteCount)
      try read(file, as: atrest_png_rgba_16(), into: &samples)
      return Self.dividedByAlpha(count: byteCount, opaque: 0xFFFF) { Int(samples[$0]) }
    }
    var pixels = [UInt8](repeating: 0, count: byteCount)
    try read(file, as: chunks.isXcodeVariant ? atrest_png_bgra() : atrest_png_rgba(), into: &pixels)
    return chunks.isXcodeVariant ? Self.dividedByAlpha(count: byteCount, opaque: 0xFF) { Int(pixels[$0]) } : pixels
  }

  /// Encodes rows of red, green, blue and alpha.
  package static func encode(_ pixels: [UInt8], width: Int, height: Int) throws(CodecError) -> [UInt8] {
    guard try pixels.count == RGBA.byteCount(width: width, height: height) else {
      throw .damaged("its pixels do not match its size")
    }
    let file = ByteBuffer()
    let failure = withImage { image in
      image.pointee.width = UInt32(width)
      image.pointee.height = UInt32(height)
      image.pointee.format = atrest_png_rgba()
      file.append(atMost: atrest_png_largest_file(image)) { room in
        var length = room.count
        return png_image_write_to_memory(image, room.pointer, &length, 0, pixels, 0, nil) != 0 ? length : 0
      }
      return file.count > 0
    }
    if let failure { throw CodecError(.limit, "it cannot be written as a PNG file (\(failure))") }
    return file.array
  }

  private func read(_ file: ByteBuffer, as format: UInt32, into samples: UnsafeMutableRawPointer) throws(CodecError) {
    defer { withExtendedLifetime(file) {} }
    let failure = Self.withImage { image in
      guard png_image_begin_read_from_memory(image, file.bytes.pointer, file.count) != 0 else { return false }
      guard Int(image.pointee.width) == width, Int(image.pointee.height) == height else { return false }
      image.pointee.format = format
      return png_image_finish_read(image, nil, samples, 0, nil) != 0
    }
    if let failure { throw .undecodablePixels(failure) }
  }

  /// Lends an image at one address, which libpng keeps between calls. Returns libpng's message if `body` fails.
  private static func withImage(_ body: (UnsafeMutablePointer<png_image>) -> Bool) -> String? {
    var image = png_image()
    image.version = UInt32(PNG_IMAGE_VERSION)
    return withUnsafeMutablePointer(to: &image) { image in
      defer { png_image_free(image) }
      if body(image) { return nil }
      return String(cString: atrest_png_message(image))
    }
  }

  /// Pixels of 8 bits, from samples whose colours are multiplied by their alpha.
  private static func dividedByAlpha(count: Int, opaque: Int, sample: (Int) -> Int) -> [UInt8] {
    var pixels = [UInt8](repeating: 0, count: count)
    for index in 0..<count {
      let alphaIndex = index | 3
      let divisor = index == alphaIndex ? opaque : max(1, sample(alphaIndex))
      pixels[index] = UInt8(min(255, (sample(index) * 255 + divisor / 2) / divisor))
    }
    return pixels
  }
}
