import AtRestSupport
import CZlib

/// The chunks of a PNG file that make up its pixels. It borrows the file.
///
/// libpng is given only these. It would inflate every text and profile chunk, and surplus pixel data, however large.
struct PNGChunks {
  private static let signatureLength = 8
  /// A length, a tag and a checksum.
  private static let framingLength = 12
  private static let pieceLength = 64 << 10

  /// Xcode's CgBI form, found in app bundles: bare deflate data, blue before red, and colours multiplied by alpha.
  private(set) var isXcodeVariant = false
  private let file: Bytes
  private var header = Bytes.empty
  private var palette = Bytes.empty
  private var transparency = Bytes.empty

  var width: Int { Int(header.bigEndian(UInt32.self, at: 0)) }
  var height: Int { Int(header.bigEndian(UInt32.self, at: 4)) }
  var has16BitSamples: Bool { header[8] == 16 }

  init(_ file: Bytes) throws(CodecError) {
    self.file = file
    try Self.forEachChunk(in: file) { tag, body in
      if tag.equals("IHDR") && header.isEmpty { header = body }
      if tag.equals("PLTE") { palette = body }
      if tag.equals("tRNS") { transparency = body }
      if tag.equals("CgBI") { isXcodeVariant = true }
    }
  }

  /// A standard PNG file of these chunks alone. The caller has bounded the width and the height.
  func plainFile() throws(CodecError) -> ByteBuffer {
    let data = try pixelData()
    defer { withExtendedLifetime(data) {} }
    let plain = ByteBuffer(file.upTo(Self.signatureLength))
    plain.appendChunk("IHDR", header)
    if !palette.isEmpty { plain.appendChunk("PLTE", palette) }
    if !transparency.isEmpty { plain.appendChunk("tRNS", transparency) }
    for start in stride(from: 0, to: data.count, by: Self.pieceLength) {
      plain.appendChunk("IDAT", data.bytes.from(start).upTo(Self.pieceLength))
    }
    plain.appendChunk("IEND", .empty)
    return plain
  }

  private static func forEachChunk(in file: Bytes, _ visit: (_ tag: Bytes, _ body: Bytes) -> Void) throws(CodecError) {
    var rest = file.from(signatureLength)
    while !rest.slice(4, 8).equals("IEND") {
      let length = Int(rest.bigEndian(UInt32.self, at: 0))
      guard framingLength + length <= rest.count else { throw .cutShort }
      visit(rest.slice(4, 8), rest.slice(8, 8 + length))
      rest = rest.from(framingLength + length)
    }
  }

  /// One zlib stream that is whole, and no longer than the pixels can need.
  private func pixelData() throws(CodecError) -> ByteBuffer {
    let data = ByteBuffer()
    if isXcodeVariant { data.append(Bytes("\u{78}\u{01}")) }
    try Self.forEachChunk(in: file) { tag, body in
      if tag.equals("IDAT") { data.append(body) }
    }
    let zlibHeaderLength = 2
    let (length, checksum) = try measure(deflated: data.bytes.from(zlibHeaderLength))
    let end = zlibHeaderLength + length
    guard isXcodeVariant || data.bytes.bigEndian(UInt32.self, at: end) == checksum else {
      throw .undecodablePixels("wrong checksum")
    }
    data.truncate(to: end)
    data.append(bigEndian: checksum)
    return data
  }

  /// Inflates without keeping the result, for the length of the deflate data and the Adler-32 of its content.
  private func measure(deflated: Bytes) throws(CodecError) -> (length: Int, checksum: UInt32) {
    // zlib keeps the stream's address from one call to the next.
    let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    let piece = UnsafeMutablePointer<UInt8>.allocate(capacity: Self.pieceLength)
    stream.initialize(to: z_stream())
    defer {
      inflateEnd(stream)
      stream.deallocate()
      piece.deallocate()
    }
    guard atrest_inflate_init(stream, -MAX_WBITS) == Z_OK else { throw CodecError(.limit, "no memory to inflate it") }
    stream.pointee.next_in = deflated.pointer
    stream.pointee.avail_in = UInt32(clamping: deflated.count)
    // Eight bytes for the deepest pixel, and one for a row's filter.
    let mostBytes = width * height * 9 + 1024
    var checksum = adler32(0, nil, 0)
    var status = Z_OK
    while status == Z_OK {
      stream.pointee.next_out = piece
      stream.pointee.avail_out = UInt32(Self.pieceLength)
      status = inflate(stream, Z_NO_FLUSH)
      checksum = adler32(checksum, piece, UInt32(Self.pieceLength) - stream.pointee.avail_out)
      guard Int(stream.pointee.total_out) <= mostBytes else { throw .damaged("it holds more data than pixels") }
    }
    guard status == Z_STREAM_END else { throw .undecodablePixels("corrupt deflate data") }
    return (Int(stream.pointee.total_in), UInt32(checksum))
  }
}

extension ByteBuffer {
  fileprivate func append(bigEndian value: UInt32) {
    append(atMost: 4) { room in
      room.store(littleEndian: value.byteSwapped, at: 0)
      return room.count
    }
  }

  fileprivate func appendChunk(_ tag: StaticString, _ body: Bytes) {
    append(bigEndian: UInt32(body.count))
    let start = count
    append(Bytes(tag))
    append(body)
    append(bigEndian: UInt32(crc32_z(0, bytes.from(start).pointer, count - start)))
  }
}
