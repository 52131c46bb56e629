import AtRestFindings

/// The client's report as one self-contained page. It is complete without its script.
struct HTMLReport {
  let report: Report

  var text: String {
    let document = ClientReport(report)
    let page: Markup = """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
      <title>\(document.title)</title>
      <style>\(Self.style)</style>
      </head>
      <body>
      \(document.blocks.map(markup))
      <script>\(Self.script)</script>
      </body>
      </html>

      """
    return page.source
  }

  private func markup(_ block: Block) -> Markup {
    switch block {
    case .heading(let level, let text, let anchor):
      let id: Markup? = anchor.map { " id=\"\($0)\"" }
      return "<h\(level)\(id)>\(markup(text))</h\(level)>"
    case .paragraph(let text):
      return "<p>\(markup(text))</p>"
    case .list(let items):
      return "<ul>\(items.map { "<li>\(markup($0))</li>" })</ul>"
    case .facts(let facts):
      return "<dl>\(facts.map { "<div><dt>\($0.label)</dt><dd>\(markup($0.text))</dd></div>" })</dl>"
    case .table(let header, let rows):
      let head: [Markup] = header.map { "<th>\($0)</th>" }
      let body: [Markup] = rows.map { "<tr>\($0.map { "<td>\(markup($0))</td>" })</tr>" }
      return "<div class=\"scroll\"><table><thead><tr>\(head)</tr></thead><tbody>\(body)</tbody></table></div>"
    case .folded(let summary, let isOpen, let blocks):
      return "<details\(isOpen ? " open" : "")><summary>\(summary)</summary>\(blocks.map(markup))</details>"
    case .picture(let png, let caption):
      return
        "<figure><img alt=\"Snapshot\" src=\"data:image/png;base64,\(png)\"><figcaption>\(caption)</figcaption></figure>"
    case .group(let group, let blocks):
      return "<div class=\"\(group.rawValue)\">\(blocks.map(markup))</div>"
    }
  }

  private func markup(_ phrase: Phrase) -> Markup {
    phrase.spans.map(markup).reduce(into: "") { $0 = "\($0)\($1)" }
  }

  private func markup(_ span: Phrase.Span) -> Markup {
    switch span {
    case .text(let text): "\(text)"
    case .code(let text): "<code>\(text)</code>"
    case .strong(let text): "<strong>\(text)</strong>"
    case .faint(let text): "<small>\(text)</small>"
    case .badge(let text, let tone): "<span class=\"badge \(tone)\">\(text)</span>"
    case .link(let text, let anchor): "<a href=\"#\(anchor)\">\(markup(text))</a>"
    case .lineBreak: "<br>"
    }
  }
}
