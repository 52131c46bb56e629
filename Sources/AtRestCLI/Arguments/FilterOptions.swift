import AtRestKit

/// The options with which the commands that print values pick files.
extension Option {
  static let include = Option(
    "include", "GLOB", repeatable: true, help: "Only the files whose name, folder or path in the container fits")
  static let excludeFiles = Option(
    "exclude", "GLOB", aliases: ["--exclude-dir"], repeatable: true, help: "Leave out the files that fit, likewise")
}

extension Arguments {
  var pathFilter: PathFilter { PathFilter(including: all(.include), excluding: all(.excludeFiles)) }
}
