import AtRestReading
import AtRestSupport

extension Content {
  /// A backup file's plaintext: AES-CBC with a zero IV. Its length comes from the padding, never from the manifest.
  /// If the padding is invalid, nothing is cut off and `onBadPadding` is called.
  func decrypted(with key: [UInt8], onBadPadding: @escaping @Sendable () -> Void) throws -> Content {
    guard let cipher = AES(.cbc, key: key) else { throw ReadError(.encrypted, "its key has an impossible length") }
    switch self {
    case .seekable(let source): return .seekable(try DecryptedSource(source, key: key, onBadPadding: onBadPadding))
    case .sequential(let stream): return .sequential(DecryptingStream(stream, cipher, onBadPadding: onBadPadding))
    }
  }
}

/// CBC can be read anywhere, since a block depends only on the ciphertext before it.
private final class DecryptedSource: ByteSource, @unchecked Sendable {
  private let ciphertext: any ByteSource
  private let ciphers: ObjectPool<(cipher: AES?, buffer: ByteBuffer)>
  /// Set only while initialising.
  private(set) var size: Int

  init(_ ciphertext: any ByteSource, key: [UInt8], onBadPadding: () -> Void) throws {
    self.ciphertext = ciphertext
    ciphers = ObjectPool { (AES(.cbc, key: key), ByteBuffer()) }
    size = ciphertext.size
    guard size > 0 else { return }
    let last = ByteBuffer()
    if size % AES.blockSize == 0 { try read(at: size - AES.blockSize, count: AES.blockSize, appendingTo: last) }
    if let padding = withExtendedLifetime(last, { last.bytes.pkcs7PaddingLength }) {
      size -= padding
    } else {
      onBadPadding()
    }
  }

  func read(at offset: Int, into output: MutableBytes) throws -> Int {
    guard offset >= 0, offset < size else { return 0 }
    let (block, total) = (AES.blockSize, min(output.count, size - offset))
    try ciphers.withObject { cipher, buffer in
      var done = 0
      while done < total {
        let wanted = min(total - done, 256 << 10)
        // One block early: the first comes out wrong, but serves as the IV of the next.
        let start = max(0, ((offset + done) / block - 1) * block)
        let end = (offset + done + wanted + block - 1) / block * block
        buffer.removeAll()
        try ciphertext.read(at: start, count: end - start, appendingTo: buffer)
        cipher?.restart(iv: .empty)
        cipher?.transform(buffer.mutableBytes)
        output.slice(done, done + wanted).copy(from: buffer.bytes.from(offset + done - start))
        done += wanted
      }
    }
    return total
  }
}

private final class DecryptingStream: ByteStream {
  private static let pieceSize = 64 << 10

  private let ciphertext: any ByteStream
  private let cipher: AES
  private let onBadPadding: () -> Void
  private let buffer = ByteBuffer()
  /// The range of `buffer` that is decrypted but not yet delivered.
  private var (start, end) = (0, 0)
  private var hasMore = true

  init(_ ciphertext: any ByteStream, _ cipher: AES, onBadPadding: @escaping () -> Void) {
    self.ciphertext = ciphertext
    self.cipher = cipher
    self.onBadPadding = onBadPadding
  }

  func read(into output: MutableBytes) throws -> Int {
    if start == end && hasMore { try decryptNextPiece() }
    let count = output.copy(from: buffer.bytes.slice(start, end))
    start += count
    return count
  }

  private func decryptNextPiece() throws {
    buffer.removeFirst(end)
    (start, end) = (0, 0)
    // One byte more shows whether this piece is the last, which has the padding.
    hasMore = try ciphertext.fill(buffer, to: Self.pieceSize + 1)
    end = min(buffer.count, Self.pieceSize)
    cipher.transform(buffer.mutableBytes.upTo(end))
    guard !hasMore, end > 0 else { return }
    if end % AES.blockSize == 0, let padding = buffer.bytes.pkcs7PaddingLength {
      end -= padding
    } else {
      onBadPadding()
    }
  }
}
