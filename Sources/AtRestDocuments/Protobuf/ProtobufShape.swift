import AtRestSupport

/// The evidence that some bytes, which parse as fields from end to end, are a message and no coincidence.
struct ProtobufShape {
  /// Few schemas go higher, while half of all random tags take two bytes or more.
  private static let highestUsualNumber = 255
  private static let shortestTellingText = 4

  private var fieldCount = 0
  /// Whether the numbers are usual and ascending, as nearly every writer leaves them.
  private var isOrderly = true
  private var hasPayload = false
  /// Whether some header has a byte that plain text would not.
  private var hasBinaryHeader = false
  /// Headers that could as well be the middle of a run of base64.
  private var headersInsideWords = 0
  private(set) var hasText = false

  @inline(__always) init?(_ bytes: Bytes) {
    // Noise ends here, before any time goes into weighing evidence.
    var fields = ProtobufFields(bytes)
    while fields.next() != nil {}
    guard fields.isAtEnd, !bytes.isEmpty else { return nil }
    weigh(bytes)
  }

  /// Whether it is a message, judging by these bytes alone.
  var standsAlone: Bool {
    isOrderly ? fitsInMessage && (hasText || (hasPayload && fieldCount >= 2) || fieldCount >= 4) : fitsInMessage
  }

  /// Whether it is a message, given that it is a field of one.
  var fitsInMessage: Bool {
    isOrderly ? headersInsideWords * 2 <= fieldCount : hasText && headersInsideWords == 0 && fieldCount >= 2
  }

  /// Whether it is a message although it looks like text.
  var outweighsText: Bool { isOrderly && hasPayload && hasBinaryHeader && fitsInMessage }

  /// Whether the bytes are a message of their own. A lone binary field counts if its length is too long to fit by
  /// chance, or if it holds a message.
  static func isMessage(_ bytes: Bytes) -> Bool {
    var bytes = bytes
    for _ in 0..<8 {
      guard let shape = ProtobufShape(bytes) else { return false }
      if shape.standsAlone { return true }
      var fields = ProtobufFields(bytes)
      guard shape.isOrderly, shape.fieldCount == 1, let only = fields.next() else { return false }
      if only.payload.count > 32 { return true }
      bytes = only.payload
    }
    return false
  }

  /// Whether the bytes are messages that each follow their length.
  static func isStream(_ bytes: Bytes) -> Bool {
    var messages = ProtobufFields(bytes)
    var isConvincing = false
    while let message = messages.nextDelimited() {
      guard ProtobufShape(message)?.fitsInMessage == true else { return false }
      isConvincing = isConvincing || isMessage(message)
    }
    return messages.isAtEnd && isConvincing
  }

  private mutating func weigh(_ bytes: Bytes) {
    var (lastNumber, offset) = (0, 0)
    for field in ProtobufFields(bytes) {
      fieldCount += 1
      isOrderly = isOrderly && field.number >= lastNumber && field.number <= Self.highestUsualNumber
      hasPayload = hasPayload || !field.payload.isEmpty
      hasText = hasText || Self.isTellingText(field.payload)
      hasBinaryHeader = hasBinaryHeader || field.header.contains { !Self.isPlain($0) }
      if Base64.isDigit(bytes[offset - 1]), field.header.allSatisfy(Base64.isDigit) { headersInsideWords += 1 }
      lastNumber = field.number
      offset += field.header.count + field.payload.count
    }
  }

  private static func isPlain(_ byte: UInt8) -> Bool {
    byte.isPrintable || byte == "\n" || byte == "\r" || byte == "\t"
  }

  private static func isTellingText(_ payload: Bytes) -> Bool {
    payload.count >= shortestTellingText && payload.isStrictText
  }
}

extension Bytes {
  /// Whether the start is UTF-8 without control characters. Unlike `looksLikeText`, short noise seldom passes.
  var isStrictText: Bool {
    var index = 0
    while index < Swift.min(count, 64) {
      let byte = self[index]
      guard let length = byte.isPrintable || byte.isWhitespace ? 1 : multibyteSequenceLength(at: index) else {
        return false
      }
      index += length
    }
    return true
  }
}
