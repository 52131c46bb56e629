import AtRestModel

/// A way of writing a report. A new one needs a case here and a file of its own.
public struct ReportFormat: Sendable, Hashable {
  public let name: String
  /// The usual ending of such a file's name, without the dot.
  public let fileExtension: String
  private let write: @Sendable (Report, RenderOptions) -> String

  public static let text = ReportFormat(name: "text", fileExtension: "txt") { TextReport($0, $1).text }
  public static let json = ReportFormat(name: "json", fileExtension: "json") { report, _ in report.json.text }

  public static let all: [ReportFormat] = [.text, .json]

  public static func == (left: ReportFormat, right: ReportFormat) -> Bool { left.name == right.name }
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  public func render(_ report: Report, options: RenderOptions = RenderOptions()) -> String { write(report, options) }
}

/// Choices about how a report looks.
public struct RenderOptions: Sendable {
  /// Whether the text format may use ANSI colours.
  public var colour = false
  /// How long the audit took, for the text format to mention.
  public var seconds: Double?

  public init() {}
}
