import AtRestSupport
import CTurboJPEG

/// A JPEG file, which it borrows. TurboJPEG decodes it.
package struct JPEG: BitmapFile {
  /// A progressive JPEG has about ten, and each can cost a pass over the whole picture. TurboJPEG's own limit is 500.
  private static let mostScans = 100

  package let width: Int
  package let height: Int
  private let isCMYK: Bool
  private let file: Bytes

  /// Reads the size, and decodes nothing.
  package init(_ file: Bytes) throws(CodecError) {
    let frame = try Self.frameHeader(of: file)
    guard frame.count >= 6 else { throw .damaged("its frame header is too short") }
    guard frame[0] == 8 else { throw CodecError(.unsupported, "a JPEG whose samples are not of 8 bits") }
    height = Int(frame.bigEndian(UInt16.self, at: 1))
    width = Int(frame.bigEndian(UInt16.self, at: 3))
    isCMYK = frame[5] == 4
    self.file = file
  }

  package func pixels(warn: (String) -> Void) throws(CodecError) -> [UInt8] {
    var pixels = [UInt8](repeating: 0, count: try RGBA.byteCount(width: width, height: height))
    guard let decoder = tjInitDecompress() else { throw CodecError(.limit, "no memory for a JPEG decoder") }
    defer { tjDestroy(decoder) }
    let format = isCMYK ? TJPF_CMYK : TJPF_RGBA
    let status = tjDecompress2(
      decoder, file.pointer, UInt(file.count), &pixels, Int32(width), 0, Int32(height), format.rawValue, 0)
    if status != 0 {
      let cause = String(cString: tjGetErrorStr2(decoder))
      guard tjGetErrorCode(decoder) == TJERR_WARNING.rawValue else { throw .undecodablePixels(cause) }
      // Only the first warning is told, so a harmless one may hide missing data.
      warn(cause)
    }
    if isCMYK { Self.convertFromCMYK(&pixels) }
    return pixels
  }

  /// Walks every marker to count the scans and find the end. TurboJPEG's header call also refuses rare subsamplings.
  private static func frameHeader(of file: Bytes) throws(CodecError) -> Bytes {
    var frame: Bytes?
    var position = 2
    var scans = 0
    while let start = file.firstIndex(of: 0xFF, from: position) {
      let marker = file[start + 1]
      position = start + 1
      // An escaped data byte, a temporary marker, a restart and padding have no segment.
      if marker <= 1 || (marker >= 0xD0 && marker <= 0xD7) || marker == 0xFF { continue }
      if marker == 0xD9 {
        guard let frame else { throw .damaged("it has no frame") }
        return frame
      }
      position = start + 2 + Int(file.bigEndian(UInt16.self, at: start + 2))
      switch marker {
      case 0xC0, 0xC1, 0xC2:
        frame = frame ?? file.slice(start + 4, position)
      case 0xC3, 0xC5...0xCF:
        throw CodecError(.unsupported, "a lossless, hierarchical or arithmetic JPEG")
      case 0xDA:
        scans += 1
        guard scans <= mostScans else { throw CodecError(.limit, "more than \(mostScans) scans") }
      default:
        break
      }
    }
    throw .cutShort
  }

  /// Inks are stored as Adobe's programs write them, with 255 for none.
  private static func convertFromCMYK(_ pixels: inout [UInt8]) {
    for start in stride(from: 0, to: pixels.count, by: RGBA.bytesPerPixel) {
      let brightness = Int(pixels[start + 3])
      for index in start..<start + 3 { pixels[index] = UInt8((Int(pixels[index]) * brightness + 127) / 255) }
      pixels[start + 3] = 255
    }
  }
}
