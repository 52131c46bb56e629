import AtRestModel
import AtRestReading
import AtRestSupport

/// XML and HTML, well formed or not.
struct MarkupReader: FormatReader {
  let format = Format("XML or HTML", .text)
  var signature: Signature { .firstCharacter("< \t\r\n") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard let start = MarkupStart(probe.bytes) else { return false }
    if start.isDeclared { return true }
    // Log lines start with `<Notice>` and descriptions with `<NSThread: 0x…>`, but neither is ever closed.
    let afterName = start.attributes[0]
    guard start.attributes.isEmpty || afterName.isWhitespace || afterName == "/" else { return false }
    return start.name.equalsIgnoringCase(Bytes("html")) || start.hasQuotedAttribute || start.isClosed
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    // A value of one line is located well enough by what holds it.
    let numbersLines = store != nil || bytes.trimmed.firstIndex(of: 0x0A) != nil
    let isHTML = MarkupStart(bytes)?.isHTML ?? false
    var walker = MarkupWalker(bytes, isHTML: isHTML, firstLine: numbersLines ? 1 : nil, sink: sink)
    try walker.walk()
  }
}

/// The first element of a document, and what was declared before it.
struct MarkupStart {
  /// Elements that an HTML fragment commonly starts with, and that XML vocabularies rarely use as their root.
  private static let htmlNames: [StaticString] = [
    "html", "head", "body", "meta", "link", "script", "style", "div", "span", "p", "br", "img", "form", "input",
    "table", "ul", "ol", "h1", "h2", "h3", "iframe",
  ]

  let name: Bytes
  let attributes: Bytes
  /// Whether an XML declaration or a document type precedes it.
  let isDeclared: Bool
  private let hasHTMLType: Bool
  private let rest: Bytes

  init?(_ text: Bytes) {
    let start = text.skip(from: 0, while: { $0.isWhitespace })
    guard text[start] == "<" else { return nil }
    var scanner = MarkupScanner(text.from(start))
    var (isDeclared, hasHTMLType) = (false, false)
    while let token = scanner.next() {
      switch token {
      case .declaration(let content):
        isDeclared = isDeclared || content.starts(with: "xml") || content.startsIgnoringCase(with: Bytes("doctype"))
        hasHTMLType = hasHTMLType || content.startsIgnoringCase(with: Bytes("doctype html"))
      case .text(let content):
        // The end of a document type's internal subset is such text.
        guard isDeclared || content.trimmed.isEmpty else { return nil }
      case .comment: continue
      case .cdata, .end: return nil
      case .start(let name, let attributes, _):
        (self.name, self.attributes, self.isDeclared, self.hasHTMLType) = (name, attributes, isDeclared, hasHTMLType)
        rest = scanner.text.from(scanner.position)
        return
      }
    }
    return nil
  }

  var isHTML: Bool { hasHTMLType || (isDeclared ? name.equals("html") : name.isOne(of: Self.htmlNames)) }

  /// Whether its first attribute is `name="value"`.
  var hasQuotedAttribute: Bool {
    let first = attributes.skip(from: 0, while: { $0.isWhitespace })
    let sign = attributes.skip(from: first, while: MarkupScanner.isInName)
    return sign > first && attributes[sign] == "=" && (attributes[sign + 1] == "\"" || attributes[sign + 1] == "'")
  }

  var isClosed: Bool {
    var scanner = MarkupScanner(rest)
    return scanner.takeRawText(of: name.upTo(32)).count < rest.count
  }
}
