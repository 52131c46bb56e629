import AtRestReading
import AtRestSupport
import CStb

/// A PNG or JPEG file, which it borrows. stb_image decodes it, after checks for what stb_image takes on trust.
struct Bitmap {
  /// A progressive JPEG has about ten, and each can cost a pass over the whole picture.
  private static let mostScans = 100

  let size: PictureSize
  private let file: Bytes

  static func hasSignature(_ file: Bytes) -> Bool { PictureKind(file)?.isTexture == false }

  private static func isPNG(_ file: Bytes) -> Bool { PictureKind(file) == .png }

  init(_ file: Bytes) throws {
    guard Self.hasSignature(file) else { throw ReadError(.unsupported, "not a KTX, AAPL, PNG or JPEG picture") }
    guard file.count <= Int32.max else { throw ReadError(.limit, "larger than 2 GiB") }
    self.file = file
    size = Self.isPNG(file) ? try Self.checkPNG(file) : try Self.checkJPEG(file)
  }

  func decode() throws -> Picture {
    var (width, height, channels): (Int32, Int32, Int32) = (0, 0, 0)
    let pixels = stbi_load_from_memory(file.pointer, Int32(file.count), &width, &height, &channels, 4)
    defer { stbi_image_free(pixels) }
    guard let pixels, width == size.width, height == size.height else {
      throw ReadError.damaged("its pixels cannot be decoded")
    }
    return Picture(size: size, pixels: Bytes(start: pixels, count: size.pixelCount * 4).array)
  }

  /// Encodes rows of red, green, blue and alpha.
  static func png(of pixels: [UInt8], width: Int, height: Int) -> [UInt8] {
    let file = ByteBuffer()
    let append: @convention(c) (UnsafeMutableRawPointer?, UnsafeMutableRawPointer?, Int32) -> Void = {
      guard let file = $0 else { return }
      Unmanaged<ByteBuffer>.fromOpaque(file).takeUnretainedValue().append(Bytes(start: $1, count: Int($2)))
    }
    return withExtendedLifetime(file) {
      stbi_write_png_to_func(
        append, Unmanaged.passUnretained(file).toOpaque(), Int32(width), Int32(height), 4, pixels, 0)
      return file.bytes.array
    }
  }

  /// stb_image would inflate gigabytes of data for a picture of one pixel.
  private static func checkPNG(_ file: Bytes) throws -> PictureSize {
    var reader = try ByteReader(file, at: 8)
    var header = Bytes.empty
    var framing = Inflater.Framing.zlib
    let compressed = ByteBuffer()
    defer { withExtendedLifetime(compressed) {} }
    while true {
      let length = try reader.bigEndian(UInt32.self)
      let (tag, chunk) = (try reader.take(4), try reader.take(length))
      if tag.equals("IEND") { break }
      if tag.equals("IHDR") && header.isEmpty { header = chunk }
      if tag.equals("IDAT") { compressed.append(chunk) }
      // Xcode's variant, found in app bundles.
      if tag.equals("CgBI") { framing = .raw }
      try reader.skip(4)
    }
    let size = try PictureSize(
      width: header.bigEndian(UInt32.self, at: 0), height: header.bigEndian(UInt32.self, at: 4))
    // Eight bytes for the deepest pixel, and one for a row's filter.
    var room = size.pixelCount * 9 + 1024
    let (stream, piece) = (InflatingStream(framing, borrowing: compressed.bytes), ByteBuffer())
    while try piece.append(atMost: 64 << 10, stream.read(into:)) > 0 {
      room -= piece.count
      guard room >= 0 else { throw ReadError.damaged("it holds more data than pixels") }
      piece.removeAll()
    }
    return size
  }

  /// Before 2.28, stb_image goes out of bounds on a Huffman table that is missing or has too many codes.
  private static func checkJPEG(_ file: Bytes) throws -> PictureSize {
    var size: PictureSize?
    var (position, scans) = (2, 0)
    var tables = Set<UInt8>()
    var isProgressive = false
    while let start = file.firstIndex(of: 0xFF, from: position) {
      let marker = file[start + 1]
      position = start + 1
      // Padding, an escaped data byte and a restart have no segment.
      if marker == 0xFF || marker == 0 || (0xD0...0xD7).contains(marker) { continue }
      if marker == 0xD9, let size { return size }
      var reader = try ByteReader(file, at: start + 2)
      let segment = try reader.take(Int(reader.bigEndian(UInt16.self)) - 2)
      position = reader.offset
      switch marker {
      case 0xC0...0xC2 where size == nil:
        isProgressive = marker == 0xC2
        size = try PictureSize(
          width: segment.bigEndian(UInt16.self, at: 3), height: segment.bigEndian(UInt16.self, at: 1))
      case 0xC4:
        try tables.formUnion(huffmanTables(definedIn: segment))
      case 0xC3, 0xC5...0xCF:
        throw ReadError(.unsupported, "a lossless, hierarchical or arithmetic JPEG")
      case 0xDA:
        guard tables.isSuperset(of: huffmanTables(usedBy: segment, isProgressive: isProgressive)) else {
          throw ReadError.damaged("a Huffman table is missing")
        }
        scans += 1
        guard scans <= mostScans else { throw ReadError(.limit, "more than \(mostScans) scans") }
      default:
        break
      }
    }
    throw ReadError.damaged("it is cut short")
  }

  /// A table is known by its class (0 for DC, 1 for AC) in the high four bits and its number in the low four.
  private static func huffmanTables(definedIn segment: Bytes) throws -> [UInt8] {
    var reader = ByteReader(segment)
    var tables: [UInt8] = []
    while !reader.isAtEnd {
      tables.append(try reader.byte())
      let codes = try reader.take(16).reduce(0) { $0 + Int($1) }
      guard codes <= 256 else { throw ReadError.damaged("a Huffman table has too many codes") }
      try reader.skip(codes)
    }
    return tables
  }

  private static func huffmanTables(usedBy scan: Bytes, isProgressive: Bool) -> [UInt8] {
    let components = Int(scan[0])
    let (firstCoefficient, isRefinement) = (scan[1 + 2 * components], scan[3 + 2 * components] >> 4 != 0)
    let usesDC = !isProgressive || (firstCoefficient == 0 && !isRefinement)
    let usesAC = !isProgressive || firstCoefficient != 0
    return (0..<components).flatMap { component -> [UInt8] in
      let numbers = scan[2 + 2 * component]
      return (usesDC ? [numbers >> 4] : []) + (usesAC ? [0x10 | numbers & 0x0F] : [])
    }
  }
}
