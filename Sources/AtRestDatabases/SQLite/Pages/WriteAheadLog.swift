import AtRestReading
import AtRestSupport

/// The frames of a `-wal` file: page images, each after a header of 24 bytes.
struct WriteAheadLog {
  struct Frame {
    let page: Int
    /// Changes whenever the log starts again from the top, so it tells the generations of frames apart.
    let salt: UInt64
    /// The index of the frame that ends this one's transaction.
    var commit: Int
  }

  static let headerSize = 32
  static let frameHeaderSize = 24

  /// Every frame in the file, valid or not.
  private(set) var frames: [Frame] = []
  /// The state at the last valid commit.
  private(set) var overlay: PageOverlay?
  /// How many frames, from the first, are valid and committed.
  private(set) var committedCount = 0
  private let pageSize: Int
  private var framesByPage: [Int: [Int]] = [:]

  /// The page size that the start of a log states, if it is one.
  static func pageSize(inHeader header: Bytes) -> Int? {
    let size = header.uint32(at: 8)
    return header.uint32(at: 0) | 1 == 0x377F_0683 && PageGeometry.isPageSize(size) ? size : nil
  }

  init(_ source: any ByteSource, pageSize: Int, verifiesChecksums: Bool) throws {
    self.pageSize = pageSize
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    try source.read(at: 0, count: Self.headerSize, appendingTo: buffer)
    let salt = buffer.bytes.bigEndian(UInt64.self, at: 16)
    var checksum = Checksum(isBigEndian: buffer.bytes[3] & 1 == 1)
    checksum.add(buffer.bytes.upTo(24))
    var isValid =
      Self.pageSize(inHeader: buffer.bytes) == pageSize
      && (!verifiesChecksums || checksum.matches(buffer.bytes.from(24)))
    var (transactionStart, pageCount) = (0, 0)

    let frameSize = Self.frameHeaderSize + pageSize
    for offset in stride(from: Self.headerSize, to: source.size - Self.frameHeaderSize, by: frameSize) {
      buffer.removeAll()
      let wanted = isValid && verifiesChecksums ? frameSize : Self.frameHeaderSize
      guard try source.read(at: offset, count: wanted, appendingTo: buffer) >= Self.frameHeaderSize else { break }
      let (bytes, index) = (buffer.bytes, frames.count)
      let frame = Frame(page: bytes.uint32(at: 0), salt: bytes.bigEndian(UInt64.self, at: 8), commit: index)
      isValid = isValid && frame.salt == salt && frame.page > 0 && offset + frameSize <= source.size
      if isValid && verifiesChecksums {
        checksum.add(bytes.upTo(8))
        checksum.add(bytes.from(Self.frameHeaderSize))
        isValid = checksum.matches(bytes.from(16))
      }
      if frame.salt != frames.last?.salt { transactionStart = index }
      frames.append(frame)
      framesByPage[frame.page, default: []].append(index)
      guard bytes.uint32(at: 4) > 0 else { continue }
      for member in transactionStart...index { frames[member].commit = index }
      transactionStart = index + 1
      if isValid { (committedCount, pageCount) = (index + 1, bytes.uint32(at: 4)) }
    }
    guard committedCount > 0 else { return }
    let latest = (0..<committedCount).lazy.map { [self] in (frames[$0].page, location(ofFrame: $0)) }
    overlay = PageOverlay(locations: Dictionary(latest) { _, later in later }, pageCount: pageCount)
  }

  func location(ofFrame index: Int) -> PageLocation {
    PageLocation(file: .log, offset: Self.headerSize + index * (Self.frameHeaderSize + pageSize) + Self.frameHeaderSize)
  }

  /// The version of a page that went with a frame, if the log still has it.
  func location(ofPage page: Int, asOfFrame index: Int) -> PageLocation? {
    guard let versions = framesByPage[page] else { return nil }
    var (low, high) = (0, versions.count)
    while low < high {
      let middle = (low + high) / 2
      if versions[middle] <= frames[index].commit { low = middle + 1 } else { high = middle }
    }
    guard low > 0, frames[versions[low - 1]].salt == frames[index].salt else { return nil }
    return location(ofFrame: versions[low - 1])
  }

  /// Runs on from the header through every frame.
  private struct Checksum {
    let isBigEndian: Bool
    var first: UInt32 = 0
    var second: UInt32 = 0

    mutating func add(_ bytes: Bytes) {
      for offset in stride(from: 0, to: bytes.count, by: 8) {
        let (one, two) = (bytes.littleEndian(UInt32.self, at: offset), bytes.littleEndian(UInt32.self, at: offset + 4))
        first &+= (isBigEndian ? one.byteSwapped : one) &+ second
        second &+= (isBigEndian ? two.byteSwapped : two) &+ first
      }
    }

    func matches(_ stored: Bytes) -> Bool { stored.uint32(at: 0) == first && stored.uint32(at: 4) == second }
  }
}
