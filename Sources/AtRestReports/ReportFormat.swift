import AtRestFindings
import AtRestModel
import AtRestSupport

/// A way of writing a report. A new one needs a case here and a file of its own.
public struct ReportFormat: Sendable, Hashable {
  public let name: String
  /// The usual ending of such a file's name, without the dot.
  public let fileExtension: String
  private let document: @Sendable (Report, RenderOptions) -> Document

  private enum Document {
    case text(String)
    case json(JSON)
  }

  public static let text = ReportFormat(name: "text", fileExtension: "txt") { .text(TextReport($0, $1).text) }
  public static let json = ReportFormat(name: "json", fileExtension: "json") { report, _ in .json(report.json) }
  public static let sarif = ReportFormat(name: "sarif", fileExtension: "sarif") { report, _ in
    .json(SARIFReport(report).json)
  }
  public static let junit = ReportFormat(name: "junit", fileExtension: "xml") { .text(JUnitReport($0, $1).text) }
  public static let html = ReportFormat(name: "html", fileExtension: "html") { report, _ in
    .text(HTMLReport(report: report).text)
  }
  public static let markdown = ReportFormat(name: "markdown", fileExtension: "md") { report, _ in
    .text(MarkdownReport(report: report).text)
  }
  public static let csv = ReportFormat(name: "csv", fileExtension: "csv") { report, _ in
    .text(CSVReport.text(of: report))
  }

  public static let all: [ReportFormat] = [.text, .json, .sarif, .junit, .html, .markdown, .csv]

  public static func == (left: ReportFormat, right: ReportFormat) -> Bool { left.name == right.name }
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  public func render(_ report: Report, options: RenderOptions = RenderOptions()) -> String {
    switch document(report, options) {
    case .text(let text): text
    case .json(let json): json.text
    }
  }

  /// The same as `render`, in pieces where the format is one that grows large.
  package func write(_ report: Report, options: RenderOptions, to output: (Bytes) throws -> Void) throws {
    switch document(report, options) {
    case .text(let text): try text.withBytes(output)
    case .json(let json): try JSONWriter.write(json, isIndented: true, to: output)
    }
  }
}

/// Choices about how a report looks.
public struct RenderOptions: Sendable {
  /// Whether the text format may use ANSI colours.
  public var colour = false
  /// The columns that the text format must fit. Without it, only whole words move to the next line.
  public var width: Int?
  /// Whether the text format lists every finding under its issue.
  public var listsPlaces = false
  /// How long the audit took, for the text format to mention.
  public var seconds: Double?
  /// The severity from which JUnit counts a finding as a failure.
  public var failOn = Severity.low
  /// Whether JUnit skips, rather than fails on, what could not be searched.
  public var allowsGaps = false

  public init() {}
}
