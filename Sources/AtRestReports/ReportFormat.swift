import AtRestFindings
import AtRestModel

/// A way of writing a report. A new one needs a case here and a file of its own.
public struct ReportFormat: Sendable, Hashable {
  public let name: String
  /// The usual ending of such a file's name, without the dot.
  public let fileExtension: String
  private let write: @Sendable (Report, RenderOptions) -> String

  public static let text = ReportFormat(name: "text", fileExtension: "txt") { TextReport($0, $1).text }
  public static let json = ReportFormat(name: "json", fileExtension: "json") { report, _ in report.json.text }
  public static let sarif = ReportFormat(name: "sarif", fileExtension: "sarif") { report, _ in
    SARIFReport(report).json.text
  }
  public static let junit = ReportFormat(name: "junit", fileExtension: "xml") { JUnitReport($0, $1).text }
  public static let html = ReportFormat(name: "html", fileExtension: "html") { report, _ in
    HTMLReport(report: report).text
  }
  public static let markdown = ReportFormat(name: "markdown", fileExtension: "md") { report, _ in
    MarkdownReport(report: report).text
  }
  public static let csv = ReportFormat(name: "csv", fileExtension: "csv") { report, _ in CSVReport.text(of: report) }

  public static let all: [ReportFormat] = [.text, .json, .sarif, .junit, .html, .markdown, .csv]

  public static func == (left: ReportFormat, right: ReportFormat) -> Bool { left.name == right.name }
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  public func render(_ report: Report, options: RenderOptions = RenderOptions()) -> String { write(report, options) }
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
