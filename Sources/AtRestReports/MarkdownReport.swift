import AtRestFindings

/// The client's report, to paste into a longer one.
struct MarkdownReport {
  let report: Report

  var text: String { ClientReport(report).blocks.flatMap(paragraphs).map { $0 + "\n" }.joined(separator: "\n") }

  private func paragraphs(_ block: Block) -> [String] {
    switch block {
    case .heading(let level, let text, _):
      return [String(repeating: "#", count: level) + " " + markdown(text)]
    case .paragraph(let text):
      return [markdown(text)]
    case .list(let items):
      return [items.map { "- " + markdown($0) }.joined(separator: "\n")]
    case .facts(let facts):
      return [facts.map { "- **\($0.label):** \(markdown($0.text))" }.joined(separator: "\n")]
    case .table(let header, let rows):
      let lines =
        [header.map(Self.escaped), header.map { _ in "---" }] + rows.map { $0.map { markdown($0, isInTable: true) } }
      return [lines.map { "| \($0.joined(separator: " | ")) |" }.joined(separator: "\n")]
    case .folded(let summary, _, let blocks):
      return [Self.escaped(summary) + "."] + blocks.flatMap(paragraphs)
    case .picture:
      return []  // Few editors show a picture that is no file.
    case .group(_, let blocks):
      return blocks.flatMap(paragraphs)
    }
  }

  /// A table's cell cannot have a second line, and a bar ends it even within a code span.
  private func markdown(_ phrase: Phrase, isInTable: Bool = false) -> String {
    phrase.spans.map { span in
      switch span {
      case .text(let text), .faint(let text): Self.escaped(text)
      case .code(let text): isInTable && text.utf8.contains(UInt8(ascii: "|")) ? Self.escaped(text) : Self.code(text)
      case .strong(let text), .badge(let text, _): "**\(Self.escaped(text))**"
      case .link(let text, _): markdown(text)
      case .lineBreak: isInTable ? " · " : "  \n  "
      }
    }.joined()
  }

  private static func escaped(_ text: String) -> String {
    text.printable.unicodeScalars.map { scalar in
      switch scalar {
      case "<": "&lt;"
      case "&": "&amp;"
      case "\\", "`", "*", "_", "[", "]", ">", "|", "#", "~", "$", "@": "\\\(scalar)"
      default: String(scalar)
      }
    }.joined()
  }

  /// Not every renderer honours a code span, so text that could be markup is escaped instead.
  private static func code(_ text: String) -> String {
    text.unicodeScalars.contains { $0 == "`" || $0 == "<" } ? escaped(text) : "`\(text.printable)`"
  }
}
