import AtRestReading
import AtRestSupport
import CPlist

/// An XML property list, measured so that libplist is given only what it can take.
struct XMLPlist {
  /// libplist frees and writes its tree by recursion.
  private static let deepest = 256
  /// Its hash tables have a fixed size, so its time grows with the square of this.
  private static let mostTags = 1 << 17

  /// Up to the end of the root element.
  let document: Bytes
  /// What follows the root element.
  let rest: Bytes
  let isClosed: Bool
  private(set) var hasValues = false
  private(set) var hasComments = false
  private var greatestDepth = 0
  private var stringAndDataCount = 0

  static func recognizes(_ text: Bytes) -> Bool { MarkupStart(text)?.name.equals("plist") ?? false }

  init(_ text: Bytes) {
    var scanner = MarkupScanner(text)
    var (depth, isClosed) = (0, false)
    while !isClosed, let token = scanner.next() {
      switch token {
      case .start(let name, _, let isSelfClosing):
        hasValues = hasValues || depth > 0
        if name.equals("string") || name.equals("data") { stringAndDataCount += 1 }
        if !isSelfClosing { depth += 1 }
        greatestDepth = max(greatestDepth, depth)
        isClosed = depth == 0
      case .end:
        depth -= 1
        isClosed = depth <= 0
      case .comment: hasComments = true
      case .text, .cdata, .declaration: break
      }
    }
    (document, rest, self.isClosed) = (text.upTo(scanner.position), text.from(scanner.position), isClosed)
  }

  /// Whether libplist can convert it in bounded time and stack, and without cutting a string at a NUL.
  var isConvertible: Bool {
    greatestDepth <= Self.deepest && document.count < Int32.max / 4
      && document.occurrences(of: UInt8(ascii: "<")) <= Self.mostTags && document.firstIndex(of: 0) == nil
  }

  /// Appends the same document in binary form.
  func convert(into output: ByteBuffer) throws {
    Self.appendAsUTF8(document, to: output)
    let tree = atrest_plist_from_xml(output.bytes.pointer, UInt32(clamping: output.count))
    output.removeAll()
    guard let tree else { throw ReadError.damaged("not a well-formed XML property list") }
    defer { plist_free(tree) }
    var length: UInt32 = 0
    guard let binary = atrest_plist_to_bin(tree, &length) else {
      throw ReadError.damaged("an XML property list that has no binary form")
    }
    defer { atrest_plist_bin_free(binary) }
    output.append(Bytes(start: binary, count: Int(length)))
  }

  /// Whether the conversion kept every string and data. Of two entries with one key, it drops the first.
  func isComplete(in converted: BinaryPlist) -> Bool {
    let isCounted = { (node: BinaryPlist.Node) in node.kind == .string || node.kind == .data }
    var kept = isCounted(converted.root) ? 1 : 0
    for index in 0..<converted.objectCount {
      let node = converted.node(index)
      kept += node.elements.count(where: isCounted) + node.entries.count { isCounted($0.value) }
    }
    return kept >= stringAndDataCount
  }

  /// Takes a byte that is not UTF-8 as Latin-1. The declaration is no guide, since wide text has been transcoded.
  private static func appendAsUTF8(_ text: Bytes, to output: ByteBuffer) {
    var (start, index) = (0, 0)
    while true {
      index = text.skip(from: index) { $0 < 0x80 }
      guard index < text.count else { return output.append(text.from(start)) }
      if let length = text.multibyteSequenceLength(at: index) {
        index += length
      } else {
        output.append(text.slice(start, index))
        output.append(Unicode.Scalar(text[index]))
        index += 1
        start = index
      }
    }
  }
}
