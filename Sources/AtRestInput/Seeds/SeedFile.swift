import AtRestModel

/// Reads a file of seeds: JSON, a table, `NAME=VALUE` lines, or one value a line.
package enum SeedFile {
  package struct Contents: Equatable, Sendable {
    package let seeds: [Seed]
    /// What was assumed. Like errors, each names the file and the line and never quotes a value.
    package let warnings: [String]
  }

  /// The content tells the format, and the extension of `fileName` only breaks a tie.
  /// Values without a name are called `seed-N`, counting from `firstNumber`.
  package static func parse(_ bytes: [UInt8], fileName: String, firstNumber: Int = 1) throws -> Contents {
    let file = try SavedText(bytes, name: fileName)
    let collector = SeedCollector(file, firstNumber: firstNumber)
    let hint = Hint(fileName: fileName)
    if JSONSeeds.recognizes(file) {
      try JSONSeeds(collector).read()
    } else if let table = try TableSeeds(withHeaderIn: collector) {
      try table.read()
    } else if EnvSeeds.recognizes(file, hint: hint) {
      try EnvSeeds(collector).read(hint: hint)
    } else if let table = try TableSeeds(withoutHeaderIn: collector, hint: hint) {
      try table.read()
    } else {
      try ListSeeds(collector).read(hint: hint)
    }
    return try collector.finish()
  }

  /// What a file's name suggests.
  enum Hint {
    case json, table, env, unknown

    init(fileName: String) {
      let parts = (fileName.split(separator: "/").last ?? "").lowercased().split(separator: ".")
      self =
        switch parts.last {
        case "json", "jsonl", "ndjson": .json
        case "csv", "tsv", "tab": .table
        default: parts.contains("env") ? .env : .unknown
        }
    }
  }
}
