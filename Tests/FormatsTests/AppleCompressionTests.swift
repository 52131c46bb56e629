import AtRestSupport
import Foundation
import TestSupport
import Testing

@testable import AtRestArchives
@testable import AtRestReading

@Suite struct AppleCompressionTests {
  private static let lzvn: [UInt8] = [[0xE7], Array("canary-".utf8), [0x38, 7, 0xFB, 0xE4], Array("1234".utf8), end]
    .flatMap { $0 }
  private static let end: [UInt8] = [6, 0, 0, 0, 0, 0, 0, 0]
  private static let log = (0..<400).map { "line \($0 % 40) of the log\n" }.joined()
  /// `log`, as the reference encoder compresses it.
  private static let compressedLog = """
    YnZ4MkwdAAA8ANABACwAIIqjvXrHOQAQnAAAAD8EIAoX3wEgAAAICCAAALwIMJ6QCQBMAADgI/gCYMKcAAAAAAAAAABwCQDAKwAAAAAAwPcAAAAA
    XD4lP8lPcnl5eXl5CQAAAAAAAAAAAAC8ApevwOUl/AZc/gYAlwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAD+Sr9bcfBGVU0V
    nr/4WQxcvgwFGCkjrDrpEAAAAAAAAAAAAAAAuBr8f1Z+/f9BS0QkLN2wLaLSUi1BCS9XYhpeIPRHfdQtXtmVrpS7ITM5maKiKAJidngk
    """

  private func block(_ magic: String, _ sizes: Int..., payload: [UInt8] = []) -> [UInt8] {
    let sizeBytes = sizes.flatMap { size in (0..<4).map { UInt8(truncatingIfNeeded: size >> (8 * $0)) } }
    return Array(magic.utf8) + sizeBytes + payload
  }

  private func decode(_ bytes: [UInt8]) -> (text: String, error: ReadError?) {
    let (source, output) = (SourceStream(MemorySource(bytes)), ByteBuffer())
    let isLZ4 = bytes.starts(with: "bv4".utf8)
    let stream: any ByteStream = isLZ4 ? AppleLZ4Stream(from: source) : LZFSEStream(from: source)
    do { _ = try stream.fill(output, to: .max) } catch { return (output.bytes.string, ReadError(error)) }
    return (output.bytes.string, nil)
  }

  private func record(_ bytes: [UInt8]) -> Recording {
    let registry = FormatRegistry(readers: [LZFSEReader(), AppleLZ4Reader()], describers: [])
    return Recording(files: [("file", bytes)], registry: registry)
  }

  @Test func namesTheLayer() {
    let lzfse = record(block("bvxn", 32, 24, payload: Self.lzvn) + block("bvx$"))
    #expect(lzfse.locations(of: "canary-canary-canary-canary-1234") == ["LZFSE"])
    let lz4 = record(block("bv4-", 6, payload: Array("canary".utf8)) + block("bv4$"))
    #expect(lz4.locations(of: "canary") == ["LZ4"])
    #expect(lzfse.problems.isEmpty && lz4.problems.isEmpty)
  }

  @Test func leavesTextThatStartsLikeABlock() {
    #expect(record(Array("bvx2 is a word".utf8)).problems.isEmpty)
  }

  @Test func decodesEntropyBlocksAndSurvivesDamageToThem() throws {
    let bytes = Array(try #require(Data(base64Encoded: Self.compressedLog, options: .ignoreUnknownCharacters)))
    #expect(decode(bytes + bytes) == (Self.log + Self.log, nil))
    for index in bytes.indices {
      let cut = decode(Array(bytes[..<index]))
      #expect(cut.error?.reason == .damaged && Self.log.hasPrefix(cut.text))
      var changed = bytes
      changed[index] ^= 0xFF
      let result = decode(changed)
      #expect(result.error != nil || result.text.unicodeScalars.count <= Self.log.count)
    }
  }

  @Test func copiesFromEarlierBlocksAfterHistoryIsDropped() {
    for size in [1_100_000, 1_120_000] {
      let text = "canary" + String(repeating: ".", count: 65_529)
      let plain = block("bvx-", size, payload: Array(repeating: 0x20, count: size - 65_535) + Array(text.utf8))
      let result = decode(plain + block("bvxn", 6, 11, payload: [0x1F, 0xFF, 0xFF] + Self.end) + block("bvx$"))
      #expect(result.error == nil && result.text.utf8.count == size + 6 && result.text.hasSuffix(".canary"))
    }
  }

  @Test func lz4CopiesFromThePreviousBlock() {
    let first = block("bv41", 7, 8, payload: [0x70] + Array("canary-".utf8))
    let second = block("bv41", 19, 9, payload: [0x0A, 7, 0, 0x50] + Array("12345".utf8))
    #expect(decode(first + second + block("bv4$")) == ("canary-canary-canary-12345", nil))
    #expect(decode(first + second.dropLast()) == ("canary-", .damaged("the compressed data is cut short")))
    #expect(decode(second) == ("", .corruptBlock))
  }

  @Test func deliversWhatPrecedesDamage() {
    let cut = decode(block("bvxn", 32, 24, payload: Array(Self.lzvn.prefix(14))))
    #expect(cut.text == "canary-canary-canary-canary-12" && cut.error?.reason == .damaged)
    #expect(decode(block("bvxn", 9, 4, payload: [0xE1, 0x61, 0x00, 2])) == ("a", .corruptBlock))
  }

  @Test func distrustsClaimedSizes() {
    let huge = Int(UInt32.max)
    #expect(decode(block("bvx-", huge, payload: [0x61])) == ("a", .damaged("the compressed data is cut short")))
    #expect(decode(block("bvxn", huge, huge, payload: Self.lzvn)).error == .corruptBlock)
    #expect(decode(block("bv41", huge, 1, payload: [0])).error == .corruptBlock)
    #expect(decode(block("bv41", huge, huge)).error?.reason == .unsupported)
    #expect(decode(block("bvx1", 1)).error?.reason == .unsupported)
  }
}
