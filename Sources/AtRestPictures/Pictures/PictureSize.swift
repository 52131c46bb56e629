import AtRestReading

/// Dimensions that are small enough to decode.
struct PictureSize: Equatable {
  private static let longestSide = 16_384
  private static let mostPixels = 25_000_000

  let width: Int
  let height: Int

  init(width: some BinaryInteger, height: some BinaryInteger) throws {
    (self.width, self.height) = (Int(clamping: width), Int(clamping: height))
    guard width > 0, height > 0 else { throw ReadError.damaged("it has no width or no height") }
    guard max(self.width, self.height) <= Self.longestSide, pixelCount <= Self.mostPixels else {
      throw ReadError(.limit, "more than \(Self.mostPixels / 1_000_000) megapixels, or \(Self.longestSide) a side")
    }
  }

  private init(turning size: PictureSize) {
    width = size.height
    height = size.width
  }

  var pixelCount: Int { width * height }
  var turned: PictureSize { PictureSize(turning: self) }
}
