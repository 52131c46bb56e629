/// The form of all pixels here: a byte each of red, green, blue and alpha, row by row from the top.
enum RGBA {
  static let bytesPerPixel = 4
  /// A backstop against a header that asks for all memory. Callers set their own, lower limit.
  private static let mostPixels = 100_000_000

  static func byteCount(width: Int, height: Int) throws(CodecError) -> Int {
    guard width > 0, height > 0 else { throw .damaged("it has no width or no height") }
    guard width <= mostPixels / height else {
      throw CodecError(.limit, "more than \(mostPixels / 1_000_000) megapixels")
    }
    return width * height * bytesPerPixel
  }
}
