import AtRestSupport

/// One named value of a BSON document. Parsing does not throw, since most of what it is tried on is something else.
struct BSONElement {
  enum Content {
    case integer(Int64)
    case real(Double)
    case text(Bytes)
    case data(Bytes)
    /// The elements of a document.
    case document(Bytes)
    case array(Bytes)
    /// An id, a date, a decimal, a boolean or nothing.
    case other
  }

  private static let deepestNesting = 100

  let name: Bytes
  let content: Content
  let length: Int

  init?(startOf bytes: Bytes) {
    guard let endOfName = bytes.firstIndex(of: 0, from: 1),
      let (content, size) = Self.content(ofType: bytes[0], startOf: bytes.from(endOfName + 1)),
      endOfName + 1 + size <= bytes.count
    else { return nil }
    name = bytes.slice(1, endOfName)
    self.content = content
    length = endOfName + 1 + size
  }

  /// The elements of the document that `bytes` start with: what is between its length and its closing zero.
  static func elements(ofDocumentStarting bytes: Bytes) -> Bytes? {
    let size = Int(bytes.littleEndian(UInt32.self, at: 0))
    guard size >= 5, size <= bytes.count, bytes[size - 1] == 0 else { return nil }
    return bytes.slice(4, size - 1)
  }

  static func areSound(_ elements: Bytes, depth: Int = 0) -> Bool {
    var rest = elements
    while !rest.isEmpty {
      guard let element = BSONElement(startOf: rest), element.name.looksLikeText else { return false }
      switch element.content {
      case .document(let inner), .array(let inner):
        guard depth < deepestNesting, areSound(inner, depth: depth + 1) else { return false }
      default:
        break
      }
      rest = rest.from(element.length)
    }
    return true
  }

  private static func content(ofType type: UInt8, startOf bytes: Bytes) -> (Content, size: Int)? {
    let count = Int(bytes.littleEndian(UInt32.self, at: 0))
    switch type {
    case 0x01:
      return (.real(Double(bitPattern: bytes.littleEndian(UInt64.self, at: 0))), 8)
    case 0x02, 0x0C, 0x0D, 0x0E:
      guard count > 0, bytes[3 + count] == 0 else { return nil }
      let sizeOfID = type == 0x0C ? 12 : 0
      return (.text(bytes.slice(4, 3 + count)), 4 + count + sizeOfID)
    case 0x03:
      return elements(ofDocumentStarting: bytes).map { (.document($0), count) }
    case 0x04:
      return elements(ofDocumentStarting: bytes).map { (.array($0), count) }
    case 0x05:
      // The old subtype repeats the length.
      return (.data(bytes.slice(bytes[4] == 2 ? 9 : 5, 5 + count)), 5 + count)
    case 0x0B:
      guard let end = bytes.firstIndex(of: 0), let last = bytes.firstIndex(of: 0, from: end + 1) else { return nil }
      return (.text(bytes.upTo(end)), last + 1)
    case 0x0F: return count >= 4 ? (.data(bytes.slice(4, count)), count) : nil
    case 0x10: return (.integer(Int64(bytes.littleEndian(Int32.self, at: 0))), 4)
    case 0x12: return (.integer(bytes.littleEndian(Int64.self, at: 0)), 8)
    case 0x06, 0x0A, 0x7F, 0xFF: return (.other, 0)
    case 0x08: return (.other, 1)
    case 0x09, 0x11: return (.other, 8)
    case 0x07: return (.other, 12)
    case 0x13: return (.other, 16)
    default: return nil
    }
  }
}
