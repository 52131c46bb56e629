import AtRestCodecs
import AtRestReading
import AtRestSupport

/// A PNG or JPEG file, which it borrows.
struct Bitmap {
  let size: PictureSize
  private let file: any BitmapFile

  static func hasSignature(_ file: Bytes) -> Bool { PictureKind(file)?.isTexture == false }

  init(_ bytes: Bytes) throws {
    guard bytes.count <= Int32.max else { throw ReadError(.limit, "larger than 2 GiB") }
    switch PictureKind(bytes) {
    case .png: file = try withReadErrors { try PNG(bytes) }
    case .jpeg: file = try withReadErrors { try JPEG(bytes) }
    default: throw ReadError(.unsupported, "not a KTX, AAPL, PNG or JPEG picture")
    }
    size = try PictureSize(width: file.width, height: file.height)
  }

  func decode(report: (ReadError) -> Void = { _ in }) throws -> Picture {
    let pixels = try withReadErrors {
      try file.pixels { report(.damaged("some of its pixels may be missing (\($0))")) }
    }
    return Picture(size: size, pixels: pixels)
  }
}
