import AtRestModel

/// A piece of the client's report. `HTMLReport` and `MarkdownReport` only lay these out, so both say the same.
enum Block {
  /// Blocks that are styled, or kept on one page, together. The raw value is the HTML class.
  enum Group: String {
    case cover, app, issue, alert, small, grid
  }

  case heading(level: Int, Phrase, anchor: String? = nil)
  case paragraph(Phrase)
  case list([Phrase])
  case facts([(label: String, text: Phrase)])
  case table(header: [String], rows: [[Phrase]])
  /// Shown on request on a screen, and always in print.
  case folded(summary: String, isOpen: Bool, [Block])
  /// A PNG in base64.
  case picture(String, caption: String)
  case group(Group, [Block])
}

/// A line of text with some of its words set off. An interpolated string is never taken for markup.
struct Phrase: ExpressibleByStringInterpolation, StringInterpolationProtocol {
  enum Span {
    case text(String)
    case code(String)
    case strong(String)
    case faint(String)
    case badge(String, tone: String)
    case link(Phrase, anchor: String)
    case lineBreak
  }

  private(set) var spans: [Span] = []

  init(_ span: Span) { spans = [span] }
  init(stringLiteral text: String) { appendLiteral(text) }
  init(stringInterpolation: Phrase) { self = stringInterpolation }
  init(literalCapacity: Int, interpolationCount: Int) {}

  /// Each on a line of its own, but for the empty ones.
  init(lines: [Phrase]) {
    spans = Array(lines.map(\.spans).filter { !$0.isEmpty }.joined(separator: [.lineBreak]))
  }

  mutating func appendLiteral(_ text: String) { spans += text.isEmpty ? [] : [.text(text)] }
  mutating func appendInterpolation(_ text: String) { appendLiteral(text) }
  mutating func appendInterpolation(_ phrase: Phrase) { spans += phrase.spans }
  mutating func appendInterpolation(code text: String) { spans += text.isEmpty ? [] : [.code(text)] }
  mutating func appendInterpolation(strong text: String) { spans += text.isEmpty ? [] : [.strong(text)] }
  mutating func appendInterpolation(faint text: String) { spans += text.isEmpty ? [] : [.faint(text)] }

  mutating func appendInterpolation(_ severity: Severity) {
    spans.append(.badge(severity.rawValue.capitalizedFirst, tone: severity.rawValue))
  }
}

extension [String] {
  /// "a, b and c", or "a, b and 12 more".
  func listed(atMost limit: Int = .max) -> String {
    let items = count > limit ? prefix(limit) + ["\((count - limit).grouped) more"] : self
    guard let last = items.last, items.count > 1 else { return items.first ?? "" }
    return items.dropLast().joined(separator: ", ") + " and " + last
  }
}

extension Block {
  /// Says how many items a list was cut short by, if any.
  static func remainder(_ count: Int, _ noun: String) -> [Block] {
    guard count > 0 else { return [] }
    return [.paragraph("\(faint: "The JSON report has \(count.counting("more " + noun)).")")]
  }

  /// The first `limit` items, and how many more there are. Only those shown are put into words.
  static func list<Item>(_ items: [Item], of noun: String, atMost limit: Int, words: (Item) -> Phrase) -> [Block] {
    items.isEmpty ? [] : [.list(items.prefix(limit).map(words))] + remainder(items.count - limit, noun)
  }

  /// Nothing if there is nothing to put under the heading.
  static func section(_ title: String, level: Int, _ blocks: [Block]) -> [Block] {
    blocks.isEmpty ? [] : [.heading(level: level, "\(title)")] + blocks
  }
}
