import AtRestCodecs
import AtRestSupport
import TestSupport
import Testing

@Suite struct PNGTests {
  /// Checksums are left at zero: a picture with a wrong one still shows its text.
  private func chunk(_ tag: String, _ body: [UInt8]) -> [UInt8] {
    UInt32(body.count).bigEndianBytes + tag.bytes + body + [0, 0, 0, 0]
  }

  /// A picture of two pixels in a row.
  private func file(depth: UInt8 = 8, colourType: UInt8, first: [UInt8] = [], extra: [UInt8] = [], data: [UInt8])
    -> [UInt8]
  {
    let signature: [UInt8] = [0x89] + "PNG\r\n\u{1A}\n".bytes
    let header = chunk("IHDR", [0, 0, 0, 2, 0, 0, 0, 1, depth, colourType, 0, 0, 0])
    return [signature, first, header, extra, chunk("IDAT", data), chunk("IEND", [])].flatMap { $0 }
  }

  private func pixels(of file: [UInt8]) throws -> [UInt8] { try file.withBytes { try PNG($0).pixels { _ in } } }

  @Test func readsGrey() throws {
    let grey = file(colourType: 0, data: [0, 10, 200].deflated(.zlib))
    #expect(try pixels(of: grey) == [10, 10, 10, 255, 200, 200, 200, 255])
  }

  @Test func readsAPaletteWithTransparency() throws {
    let palette = chunk("PLTE", [1, 2, 3, 4, 5, 6]) + chunk("tRNS", [128])
    let indexed = file(colourType: 3, extra: palette, data: [0, 1, 0].deflated(.zlib))
    #expect(try pixels(of: indexed) == [4, 5, 6, 255, 1, 2, 3, 128])
  }

  @Test func doesNotBrightenSamplesOf16Bits() throws {
    let deep = file(depth: 16, colourType: 0, data: [0, 10, 10, 128, 128].deflated(.zlib))
    #expect(try pixels(of: deep) == [10, 10, 10, 255, 128, 128, 128, 255])
  }

  @Test func readsXcodesVariant() throws {
    let data: [UInt8] = [0, 1, 2, 3, 255, 0, 0, 51, 51]
    let variant = file(colourType: 6, first: chunk("CgBI", [0x50, 0, 0x20, 6]), data: data.deflated(.raw))
    #expect(try pixels(of: variant) == [3, 2, 1, 255, 255, 0, 0, 51])
  }

  @Test func readsWhatItWrites() throws {
    var random = SeededRandom(seed: 1)
    let original = random.bytes(300 * 200 * 4)
    #expect(try pixels(of: PNG.encode(original, width: 300, height: 200)) == original)
  }

  @Test func refusesMissingPixels() {
    #expect(throws: CodecError.self) { try pixels(of: file(colourType: 6, data: [0, 1, 2].deflated(.zlib))) }
  }
}
