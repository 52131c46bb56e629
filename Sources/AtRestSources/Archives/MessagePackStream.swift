import AtRestDocuments
import AtRestReading
import AtRestSupport

/// MessagePack tokens from a stream of any length, through a buffer that need only hold one of them.
final class MessagePackStream {
  private static let smallestRead = 256 << 10
  private static let largestToken = 32 << 20

  private let stream: any ByteStream
  private let buffer = ByteBuffer()
  private var offset = 0
  private var hasEnded = false
  /// Held back until the tokens before it have been read.
  private var failure: (any Error)?

  init(_ stream: any ByteStream) {
    self.stream = stream
  }

  /// The token's bytes are valid until the next call.
  func next() throws -> MessagePackToken {
    while true {
      var reader = ByteReader(buffer.bytes.from(offset))
      do {
        let token = try MessagePackToken(from: &reader)
        offset += reader.offset
        return token
      } catch {
        if reader.bytes[0] == MessagePackToken.unusedMarker { throw error }
        if hasEnded { throw failure ?? ReadError.damaged("the MessagePack data is cut short") }
        try refill()
      }
    }
  }

  /// Passes over all that belongs to the token just read, however deeply it is nested.
  func skipChildren(of token: MessagePackToken) throws {
    var pending = token.childCount
    while pending > 0 {
      let (sum, overflow) = (pending - 1).addingReportingOverflow(try next().childCount)
      pending = overflow ? .max : sum
    }
  }

  func skipValue() throws { try skipChildren(of: next()) }

  /// Throws unless the stream ends here, and soundly.
  func finish() throws {
    if !hasEnded, offset == buffer.count { try refill() }
    if let failure { throw failure }
    guard offset == buffer.count else { throw ReadError.damaged("more data follows the MessagePack value") }
  }

  private func refill() throws {
    buffer.removeFirst(offset)
    offset = 0
    guard buffer.count < Self.largestToken else {
      throw ReadError(.limit, "a MessagePack value is larger than \(Self.largestToken >> 20) MiB")
    }
    do {
      hasEnded = try !stream.fill(buffer, to: min(max(Self.smallestRead, 2 * buffer.count), Self.largestToken))
    } catch {
      (hasEnded, failure) = (true, error)
    }
  }
}
