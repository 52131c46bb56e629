import AtRestCodecs
import AtRestSupport
import Foundation
import TestSupport
import Testing

/// Arm's own decoder is the oracle. Debian has it as `astcenc`, and Homebrew lacks it.
private enum Astcenc {
  static let path = "/usr/bin/astcenc"
  static var isInstalled: Bool { FileManager.default.isExecutableFile(atPath: path) }

  static func decode(_ blocks: [UInt8], footprint: ASTC.Footprint, width: Int, height: Int) throws -> [UInt8] {
    let sizes = [width, height, 1].flatMap { UInt32($0).littleEndianBytes.prefix(3) }
    let header: [UInt8] = [0x13, 0xAB, 0xA1, 0x5C, UInt8(footprint.width), UInt8(footprint.height), 1] + sizes
    let folder = try TemporaryFolder(["in.astc": header + blocks])
    let process = try Process.run(
      URL(fileURLWithPath: path), arguments: ["-dh", folder["in.astc"], folder["out.ktx"], "-silent"])
    process.waitUntilExit()
    let channelCount = width * height * 4
    let halves = Array(try Data(contentsOf: URL(fileURLWithPath: folder["out.ktx"])).suffix(channelCount * 2))
    let values = (0..<channelCount).map { Int(halves[2 * $0]) | Int(halves[2 * $0 + 1]) << 8 }
    return stride(from: 0, to: channelCount, by: 4).flatMap { start -> [UInt8] in
      let isIllegal = values[start] == 0xFFFF
      return isIllegal ? [255, 0, 255, 255] : values[start..<start + 4].map(byte(ofHalf:))
    }
  }

  private static func byte(ofHalf half: Int) -> UInt8 {
    guard half < 0x8000 else { return 0 }
    let value = (1 + Double(half & 0x3FF) / 1024) * pow(2, Double(half >> 10 - 15))
    return UInt8((min(value, 1) * 255).rounded())
  }
}

@Suite struct ASTCTests {
  /// Random bits reach every block mode, partition count and endpoint mode, and illegal blocks too.
  @Test(.enabled(if: Astcenc.isInstalled), arguments: ASTC.Footprint.all)
  func decodesRandomBlocksAsArmsDecoderDoes(footprint: ASTC.Footprint) throws {
    var random = SeededRandom(seed: UInt64(footprint.width * 16 + footprint.height))
    let blocksPerSide = 64
    let blocks = random.bytes(blocksPerSide * blocksPerSide * ASTC.bytesPerBlock)
    // The last row and column of blocks overhang the picture.
    let width = blocksPerSide * footprint.width - 1
    let height = blocksPerSide * footprint.height - 2

    let expected = try Astcenc.decode(blocks, footprint: footprint, width: width, height: height)
    let decoded = try blocks.withBytes { try ASTC.decode($0, footprint: footprint, width: width, height: height) }
    #expect(Set(expected).count == 256)
    #expect(decoded.count == expected.count)
    #expect(zip(decoded, expected).count { $0 != $1 } == 0)
  }

  @Test func decodesABlockOfOneColour() throws {
    let block: [UInt8] = [0xFC, 0xFD, 255, 255, 255, 255, 255, 255, 10, 10, 20, 20, 30, 30, 255, 255]
    let pixels = try block.withBytes { try ASTC.decode($0, footprint: ASTC.Footprint.all[0], width: 2, height: 1) }
    #expect(pixels == [10, 20, 30, 255, 10, 20, 30, 255])
  }

  @Test func refusesATextureThatIsCutShort() {
    #expect(throws: CodecError.self) {
      try [UInt8](repeating: 0, count: 31).withBytes {
        try ASTC.decode($0, footprint: ASTC.Footprint.all[0], width: 8, height: 4)
      }
    }
  }
}
