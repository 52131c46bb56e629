import AtRestInput
import AtRestKit
import Foundation

extension Option {
  static let inputs = Option("inputs", "FILE", repeatable: true, help: "More inputs, one path a line")
}

/// The file of `--inputs`.
enum InputList {
  /// A path is taken as it stands if it exists, and otherwise without the spaces or quotes around it.
  static func paths(in path: String) throws -> [String] {
    let file = try UserFile(path: path).text()
    let paths = file.lines.compactMap { line -> String? in
      if FileManager.default.fileExists(atPath: line.text) { return line.text }
      let bare = line.text.trimmingCharacters(in: .whitespaces.union(["\""]))
      return bare.isEmpty || bare.hasPrefix("#") ? nil : bare
    }
    guard !paths.isEmpty else { throw AuditError("\(file.name): the file lists no inputs") }
    return paths
  }
}
