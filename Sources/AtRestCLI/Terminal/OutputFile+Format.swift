import AtRestKit
import Foundation

extension OutputFile {
  /// The format that each ending promises. Any other, such as `.txt` or `.log`, promises none.
  private static let formatsByEnding: [String: String] = {
    let foreign = """
      pdf doc docx odt rtf pages xls xlsx xlsm ods numbers ppt pptx odp epub tex rst adoc mhtml xhtml \
      yaml yml toml ini plist tsv jsonl ndjson parquet sql sqlite sqlite3 db \
      png jpg jpeg gif svg zip tar gz tgz bz2 xz zst 7z
      """
    var formats = ["htm": "html", "markdown": "markdown", "env": "env"]
    for ending in foreign.split(separator: " ").map(String.init) { formats[ending] = ending }
    for format in ReportFormat.all where format != .text { formats[format.fileExtension] = format.name }
    return formats
  }()

  /// The one of an option's choices that the file's name asks for. Nil if it asks for no format.
  func formatByName(among option: Option) throws -> String? {
    guard let path, let dot = path.lastIndex(of: ".") else { return nil }
    let ending = path[dot...].dropFirst().lowercased()
    guard let format = Self.formatsByEnding[ending] else { return nil }
    guard option.choices.contains(format) else {
      throw AuditError(
        "cannot write \(path): .\(ending) is not a format of this command. Choose another name, or give "
          + "\(option.flag) with one of \(option.choices.joined(separator: ", "))")
    }
    return format
  }
}
