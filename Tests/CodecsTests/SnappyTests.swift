import AtRestCodecs
import AtRestSupport
import Foundation
import TestSupport
import Testing

/// Google's library is the oracle. It is loaded by name, so that the tests build without it.
private enum LibSnappy {
  private typealias Call =
    @convention(c) (
      UnsafePointer<UInt8>, Int, UnsafeMutablePointer<UInt8>, UnsafeMutablePointer<Int>
    ) -> Int32

  static var isInstalled: Bool { dlopen("libsnappy.so.1", RTLD_NOW) != nil }

  /// Nil if the library refuses the input.
  static func call(_ name: String, on input: [UInt8]) -> [UInt8]? {
    let function = unsafeBitCast(dlsym(dlopen("libsnappy.so.1", RTLD_NOW), name), to: Call.self)
    var length = input.count * 22 + 64
    var output = [UInt8](repeating: 0, count: length)
    return function(input, input.count, &output, &length) == 0 ? Array(output[..<length]) : nil
  }
}

@Suite struct SnappyTests {
  private func decompress(_ block: [UInt8]) -> [UInt8]? {
    try? block.withBytes { block in
      let content = ByteBuffer()
      try content.append(atMost: Snappy.decompressedSize(of: block)) { try Snappy.decompress(block, into: $0) }
      return withExtendedLifetime(content) { content.bytes.array }
    }
  }

  /// Words that repeat, runs of one byte, and noise.
  private func sample(pieces: Int, using random: inout SeededRandom) -> [UInt8] {
    let words = (0..<20).map { random.word(4 + $0).bytes }
    return (0..<pieces).flatMap { _ -> [UInt8] in
      let number = Int.random(in: 0..<300, using: &random)
      switch number % 8 {
      case 0: return random.bytes(number)
      case 1: return [UInt8](repeating: 7, count: number)
      default: return words[number % words.count]
      }
    }
  }

  @Test(.enabled(if: LibSnappy.isInstalled), arguments: [0, 1, 30, 5000])
  func readsWhatGooglesLibraryWrites(pieces: Int) throws {
    var random = SeededRandom(seed: UInt64(pieces))
    let content = sample(pieces: pieces, using: &random)
    #expect(decompress(try #require(LibSnappy.call("snappy_compress", on: content))) == content)
  }

  @Test(.enabled(if: LibSnappy.isInstalled)) func judgesDamagedBlocksAsGooglesLibraryDoes() throws {
    var random = SeededRandom(seed: 1)
    let block = try #require(LibSnappy.call("snappy_compress", on: sample(pieces: 30, using: &random)))
    var refusals = 0
    for index in block.indices {
      var changed = block
      changed[index] = random.bytes(1)[0]
      let expected = LibSnappy.call("snappy_uncompress", on: changed)
      #expect(decompress(changed) == expected)
      #expect(decompress(Array(block[..<index])) == nil)
      if expected == nil { refusals += 1 }
    }
    #expect(refusals > 0 && refusals < block.count)
  }

  /// Google's library never writes a distance of four bytes.
  @Test func repeatsACopyThatIsLongerThanItsDistance() {
    #expect(decompress([7, 1 << 2] + "ab".bytes + [4 << 2 | 3, 2, 0, 0, 0]) == "abababa".bytes)
  }

  @Test func refusesASizeThatTheBlockCannotReach() {
    #expect(throws: CodecError.self) { try [0xFF, 0xFF, 0xFF, 0x7F, 0, 1].withBytes(Snappy.decompressedSize) }
  }
}
