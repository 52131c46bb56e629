import AtRestReading
import AtRestSupport

/// The compressions that libarchive undoes. Gzip is `InflatingStream`'s.
package enum Compression: CaseIterable, Sendable {
  case xz, lzma, bzip2, zstd

  package func hasSignature(_ bytes: Bytes) -> Bool {
    switch self {
    case .xz:
      return bytes[0] == 0xFD && bytes.from(1).starts(with: "7zXZ\0")
    case .lzma:
      // It has no magic number: these are the usual properties, a round dictionary size, and a size or "unknown".
      let (dictionary, size) = (bytes.littleEndian(UInt32.self, at: 1), bytes.littleEndian(Int64.self, at: 5))
      return bytes[0] == 0x5D && bytes.count > 18 && bytes[13] == 0 && dictionary.nonzeroBitCount == 1
        && (1 << 12...1 << 27).contains(dictionary) && (size == -1 || (1...1 << 38).contains(size))
    case .bzip2:
      // A block, or the end of an empty stream.
      let marker = bytes.bigEndian(UInt64.self, at: 2) & 0xFFFF_FFFF_FFFF
      return bytes.starts(with: "BZh") && bytes[3].isDigit && (marker == 0x3141_5926_5359 || marker == 0x1772_4538_5090)
    case .zstd:
      // pzstd puts a skippable frame first.
      let isSkippable = bytes.littleEndian(UInt32.self, at: 0) == 0x184D_2A50
      let start = isSkippable ? 8 + Int(bytes.littleEndian(UInt32.self, at: 4)) : 0
      return bytes.littleEndian(UInt32.self, at: start) == 0xFD2F_B528
    }
  }
}

/// The decompressed content of an xz, LZMA, bzip2 or zstd stream. Streams that follow one another are joined.
///
/// libarchive decompresses in blocks of up to 128 KiB, and gives nothing of the block in which it meets damage.
package final class DecompressingStream: ByteStream {
  private let archive: LibArchive

  package init(_ compression: Compression, from stream: any ByteStream) throws {
    archive = try LibArchive(.compressed(compression), from: .sequential(stream))
    _ = try archive.nextHeader()
  }

  package var consumedCount: Int { archive.consumedCount }

  package func read(into buffer: MutableBytes) throws -> Int { try archive.read(into: buffer) }
}
