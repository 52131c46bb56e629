import AtRestSupport
import CPNG

/// A PNG file, which it borrows. libpng decodes it.
package struct PNG {
  private let chunks: PNGChunks

  package var width: Int { chunks.width }
  package var height: Int { chunks.height }

  package static func hasSignature(_ file: Bytes) -> Bool {
    file.bigEndian(UInt64.self, at: 0) == 0x8950_4E47_0D0A_1A0A
  }

  /// Reads the size, and decodes nothing.
  package init(_ file: Bytes) throws(CodecError) {
    guard Self.hasSignature(file) else { throw CodecError(.unsupported, "not a PNG picture") }
    chunks = try PNGChunks(file)
  }

  /// Red, green, blue and alpha, row by row.
  package func pixels() throws(CodecError) -> [UInt8] {
    let byteCount = try RGBA.byteCount(width: width, height: height)
    let file = try chunks.plainFile()
    var pixels = [UInt8](repeating: 0, count: byteCount)
    let isDecoded = Self.withImage { image in
      defer { withExtendedLifetime(file) {} }
      guard png_image_begin_read_from_memory(image, file.bytes.pointer, file.count) != 0 else { return false }
      guard Int(image.pointee.width) == width, Int(image.pointee.height) == height else { return false }
      image.pointee.format = chunks.isXcodeVariant ? atrest_png_bgra() : atrest_png_rgba()
      // Otherwise 16-bit samples are taken as linear light, and come out too bright.
      image.pointee.flags |= UInt32(PNG_IMAGE_FLAG_16BIT_sRGB)
      return png_image_finish_read(image, nil, &pixels, 0, nil) != 0
    }
    guard isDecoded else { throw .undecodablePixels }
    if chunks.isXcodeVariant { Self.divideByAlpha(&pixels) }
    return pixels
  }

  /// Encodes rows of red, green, blue and alpha.
  package static func encode(_ pixels: [UInt8], width: Int, height: Int) throws(CodecError) -> [UInt8] {
    guard try pixels.count == RGBA.byteCount(width: width, height: height) else {
      throw .damaged("its pixels do not match its size")
    }
    let file = ByteBuffer()
    let isEncoded = withImage { image in
      image.pointee.width = UInt32(width)
      image.pointee.height = UInt32(height)
      image.pointee.format = atrest_png_rgba()
      file.append(atMost: atrest_png_largest_file(image)) { room in
        var length = room.count
        return png_image_write_to_memory(image, room.pointer, &length, 0, pixels, 0, nil) != 0 ? length : 0
      }
      return file.count > 0
    }
    guard isEncoded else { throw CodecError(.limit, "too large for a PNG file") }
    return withExtendedLifetime(file) { file.bytes.array }
  }

  /// libpng keeps the image's address from one call to the next.
  private static func withImage(_ body: (UnsafeMutablePointer<png_image>) -> Bool) -> Bool {
    var image = png_image()
    image.version = UInt32(PNG_IMAGE_VERSION)
    return withUnsafeMutablePointer(to: &image) { image in
      defer { png_image_free(image) }
      return body(image)
    }
  }

  private static func divideByAlpha(_ pixels: inout [UInt8]) {
    for start in stride(from: 0, to: pixels.count, by: RGBA.bytesPerPixel) {
      let alpha = Int(pixels[start + 3])
      if alpha == 0 || alpha == 255 { continue }
      for index in start..<start + 3 { pixels[index] = UInt8(min(255, (Int(pixels[index]) * 255 + alpha / 2) / alpha)) }
    }
  }
}
