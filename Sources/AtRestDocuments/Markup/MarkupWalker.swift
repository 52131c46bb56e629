import AtRestReading
import AtRestSupport

/// Hands over the text, attributes and comments of a document, each at its line and its elements.
struct MarkupWalker {
  private struct Element {
    let name: Bytes
    /// What a `name`, `key` or `id` attribute calls it.
    var label = Bytes.empty
    /// An `id` tends to change between installs, so it stays out of the trails of the elements within.
    var labelsDescendants = false
  }

  /// The innermost elements that a trail shows, and that an end tag may close.
  private static let longestPath = 16
  /// Past twice this many open elements, the outer half is forgotten.
  private static let rememberedDepth = 256
  private static let longestLabel = 128
  private static let labelNames: [StaticString] = ["name", "key", "id"]
  private static let valueNames: [StaticString] = ["value", "content"]
  private static let rawTextElements: [StaticString] = ["script", "style"]
  private static let voidElements: [StaticString] = [
    "br", "img", "input", "meta", "link", "hr", "area", "base", "col", "embed", "param", "source", "track", "wbr",
  ]

  private unowned(unsafe) let sink: ValueSink
  private let isHTML: Bool
  private let numbersLines: Bool
  private var scanner: MarkupScanner
  private var open: [Element] = []
  /// The way to the current value. It is kept, so that a value allocates nothing.
  private var steps: [Step] = []
  /// In a property list, a `key` element labels the element after it.
  private var pendingLabel = Bytes.empty
  private var line: Int
  private var linesCountedUpTo = 0

  /// Without a `firstLine`, trails name no line.
  init(_ text: Bytes, isHTML: Bool, firstLine: Int?, sink: ValueSink) {
    (self.sink, self.isHTML) = (sink, isHTML)
    (numbersLines, line) = (firstLine != nil, firstLine ?? 1)
    scanner = MarkupScanner(text)
  }

  private var format: StaticString { isHTML ? "html" : "xml" }

  mutating func walk() throws {
    while let token = scanner.next() {
      switch token {
      case .text(let text): try handOverContent(text, isEscaped: true)
      case .cdata(let text): try handOverContent(text, isEscaped: false)
      case .comment(let text): try handOver(text, at: .part(format, Bytes("comment")), isEscaped: false)
      case .declaration(let text): try handOver(text, at: .part(format, Bytes("declaration")), isEscaped: false)
      case .start(let name, let attributes, let isSelfClosing):
        try start(name, attributes: attributes, isSelfClosing: isSelfClosing)
      case .end(let name, let attributes):
        try handOverAttributes(attributes, label: .empty)
        close(name)
      }
    }
  }

  // MARK: Elements

  private mutating func start(_ name: Bytes, attributes: Bytes, isSelfClosing: Bool) throws {
    if open.count == 2 * Self.rememberedDepth { open.removeFirst(Self.rememberedDepth) }
    let element = labelled(name, by: attributes)
    pendingLabel = .empty
    open.append(Element(name: name))
    try handOverAttributes(attributes, label: element.label)
    open.removeLast()
    guard !isSelfClosing, !(isHTML && name.isOne(of: Self.voidElements)) else { return }
    open.append(element)
    if isHTML, name.isOne(of: Self.rawTextElements) {
      try handOverContent(scanner.takeRawText(of: name), isEscaped: false)
    }
  }

  private func labelled(_ name: Bytes, by attributes: Bytes) -> Element {
    var element = Element(name: name, label: pendingLabel, labelsDescendants: !pendingLabel.isEmpty)
    for case (let attribute, let value?) in MarkupAttributes(attributes) where !element.labelsDescendants {
      guard (1...Self.longestLabel).contains(value.count), attribute.isOne(of: Self.labelNames) else { continue }
      (element.label, element.labelsDescendants) = (value, !attribute.equalsIgnoringCase(Bytes("id")))
    }
    return element
  }

  private mutating func close(_ name: Bytes) {
    guard let index = open.suffix(Self.longestPath).lastIndex(where: { $0.name.equalsIgnoringCase(name) }) else {
      return
    }
    open.removeLast(open.count - index)
  }

  // MARK: Values

  private mutating func handOverContent(_ text: Bytes, isEscaped: Bool) throws {
    let content = text.trimmed
    guard !content.isEmpty else { return }
    let isKey = open.count >= 2 && open[open.count - 1].name.equals("key") && open[open.count - 2].name.equals("dict")
    if isKey, content.count <= Self.longestLabel { pendingLabel = content }
    try handOver(content, as: isKey ? .key : .text, at: nil, isEscaped: isEscaped)
  }

  private mutating func handOverAttributes(_ attributes: Bytes, label: Bytes) throws {
    for (name, value) in MarkupAttributes(attributes) {
      // Unescaped text such as `a <b c> d` ends up as names, so those without a value are handed over.
      guard let value, !value.isEmpty, value[0] != "=" else {
        try handOver(name, as: .key, at: nil, isEscaped: true)
        try handOver(value ?? .empty, at: nil, isEscaped: true)
        continue
      }
      if !label.isEmpty, name.isOne(of: Self.valueNames) {
        try handOver(value, at: .key(format, label), isEscaped: true)
        continue
      }
      try sink.memory.withBuffer { marked in
        marked.append(UInt8(ascii: "@"))
        marked.append(name)
        // A label is a name: `key="theme"` stores no key.
        let isLabel = value.pointer == label.pointer && !name.equalsIgnoringCase(Bytes("id"))
        try handOver(value, as: isLabel ? .key : .text, at: .key(format, marked.bytes), isEscaped: true)
      }
    }
  }

  private mutating func handOver(_ text: Bytes, as kind: Value.Kind = .text, at last: Step?, isEscaped: Bool) throws {
    let text = text.trimmed
    guard !text.isEmpty else { return }
    countLines(upTo: text)
    updateSteps(endingWith: last)
    // The lines of a script go on from those of the document.
    let origin = Value.Origin(line: text.firstIndex(of: 0x0A) == nil ? 1 : line)
    try sink.at(all: steps[...]) {
      guard isEscaped, text.firstIndex(of: UInt8(ascii: "&")) != nil else {
        return try sink.visit(Value(text, kind, origin: origin))
      }
      try sink.memory.withBuffer { resolved in
        let hasEntities = Escaping.entities.decode(text, into: resolved)
        try sink.visit(Value(hasEntities ? resolved.bytes : text, kind, origin: origin))
      }
    }
  }

  private mutating func updateSteps(endingWith last: Step?) {
    steps.removeAll(keepingCapacity: true)
    if numbersLines { steps.append(.position(format, "line", line)) }
    for index in open.indices.suffix(isHTML ? 1 : Self.longestPath) {
      let element = open[index]
      // An HTML element's name says how its text looks, not what it is.
      steps.append(isHTML ? .part(format, element.name) : .key(format, element.name))
      if !element.label.isEmpty, element.labelsDescendants || index == open.count - 1 {
        steps.append(.key(format, element.label))
      }
    }
    if let last { steps.append(last) }
  }

  private mutating func countLines(upTo value: Bytes) {
    guard numbersLines, let offset = scanner.text.offset(of: value), offset > linesCountedUpTo else { return }
    line += scanner.text.slice(linesCountedUpTo, offset).occurrences(of: 0x0A)
    linesCountedUpTo = offset
  }
}
