import AtRestSupport

/// Turns an error into the end of the stream and keeps it for later, so that what came before is still read.
final class DeferringStream: ByteStream {
  private let stream: any ByteStream
  private(set) var failure: (any Error)?

  init(_ stream: any ByteStream) {
    self.stream = stream
  }

  func read(into buffer: MutableBytes) -> Int {
    guard failure == nil else { return 0 }
    do {
      return try stream.read(into: buffer)
    } catch {
      failure = error
      return 0
    }
  }

  /// The whole stream again, given the bytes that were already taken from it.
  func resumed(after taken: Bytes) -> any ByteStream {
    var taken = taken
    return ClosureStream { buffer in
      guard !taken.isEmpty else { return self.read(into: buffer) }
      let count = buffer.copy(from: taken)
      taken = taken.from(count)
      return count
    }
  }
}
