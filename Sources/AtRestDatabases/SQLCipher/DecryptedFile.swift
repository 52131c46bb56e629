import AtRestReading
import AtRestSupport

/// A database, log or journal with every page decrypted as it is read. All bytes keep their offsets.
final class DecryptedFile: ByteSource {
  typealias Page = (number: Int, offset: Int)

  private let source: any ByteSource
  private let cipher: PageCipher
  private let pageCount: Int
  /// In the order of their offsets. What lies between them is not encrypted.
  private let page: @Sendable (_ index: Int) -> Page
  /// How many pages, from the first, ought to be intact. The others are leftovers, where damage is to be expected.
  private let currentCount: Int

  init(database source: any ByteSource, cipher: PageCipher) {
    (self.source, self.cipher) = (source, cipher)
    pageCount = (source.size + cipher.pageSize - 1) / cipher.pageSize
    currentCount = source.size / cipher.pageSize
    page = { ($0 + 1, $0 * cipher.pageSize) }
  }

  init(log source: any ByteSource, cipher: PageCipher) throws {
    (self.source, self.cipher) = (source, cipher)
    let log = try WriteAheadLog(source, pageSize: cipher.pageSize, verifiesChecksums: false)
    (pageCount, currentCount) = (log.frames.count, log.committedCount)
    page = { (log.frames[$0].page, log.location(ofFrame: $0).offset) }
  }

  init(journal source: any ByteSource, cipher: PageCipher) throws {
    (self.source, self.cipher) = (source, cipher)
    let journal = try RollbackJournal(source, pageSize: cipher.pageSize, verifiesChecksums: false)
    let records = journal.records
    (pageCount, currentCount) = (records.count, min(records.count, journal.overlay?.locations.count ?? 0))
    page = { (records[$0].page, records[$0].location.offset) }
  }

  var size: Int { source.size }

  func read(at start: Int, into buffer: MutableBytes) throws -> Int {
    let count = try source.read(at: start, into: buffer)
    guard count > 0 else { return 0 }
    guard let aes = AES(.cbc, key: cipher.key) else { throw ReadError(.unreadable, "libcrypto does not provide AES") }
    for index in firstPage(endingAfter: start)..<pageCount {
      let (number, offset) = page(index)
      guard offset < start + count else { break }
      if offset >= start, offset + cipher.pageSize <= start + count {
        cipher.decrypt(buffer.from(offset - start).upTo(cipher.pageSize), number: number, using: aes)
        continue
      }
      let whole = ByteBuffer(capacity: cipher.pageSize)
      defer { withExtendedLifetime(whole) {} }
      try source.read(at: offset, count: cipher.pageSize, appendingTo: whole)
      cipher.decrypt(whole.mutableBytes, number: number, using: aes)
      buffer.upTo(count).from(max(0, offset - start)).copy(from: whole.bytes.from(max(0, start - offset)))
    }
    return count
  }

  /// The number of the first current page that fails its HMAC, if any. Reading does not check, because it comes to
  /// each page several times, and because damage spoils only the blocks that it touches.
  func firstDamagedPage(with sink: ValueSink) throws -> Int? {
    guard cipher.authentication != nil else { return nil }
    return try sink.memory.withBuffer { buffer in
      for (number, offset) in (0..<currentCount).lazy.map(page) {
        try sink.budget.spend(visited: cipher.pageSize)
        buffer.removeAll()
        try source.read(at: offset, count: cipher.pageSize, appendingTo: buffer)
        if !cipher.isIntact(buffer.bytes, number: number) { return number }
      }
      return nil
    }
  }

  private func firstPage(endingAfter offset: Int) -> Int {
    var (low, high) = (0, pageCount)
    while low < high {
      let middle = (low + high) / 2
      if page(middle).offset + cipher.pageSize <= offset { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
