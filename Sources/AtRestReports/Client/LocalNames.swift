import AtRestFindings
import AtRestModel

/// Names the tester's files without saying where they are. It goes by the report alone, which may be a saved one.
struct LocalNames {
  /// Where people keep files. Any other absolute path is taken for the device's or a URL's.
  private static let homes = [
    "~/", "../", "/Users/", "/Volumes/", "/home/", "/root/", "/mnt/", "/media/", "/tmp/", "/private/tmp/",
    "/var/folders/", "/private/var/folders/",
  ]

  private var names: [String: String] = [:]
  /// Those with a folder in them, longest first.
  private var longPaths: [String] = []
  private var homes = Self.homes

  init(_ report: Report) {
    let given = report.inputs.map(\.path) + report.containers.map(\.input) + report.findings.map(\.input)
    var paths = given.withoutRepeats.map(Self.trimmed).filter { !$0.isEmpty }
    let known = Set(paths)
    // An input that could not be opened, or a file of seeds, is known only by what is said of it.
    let mentioned =
      (report.errors + report.warnings).compactMap(Self.subject) + report.notes.compactMap(Self.passedOver)
    paths += mentioned.map(Self.trimmed).filter { path in
      path.contains("/../") || !Self.starts(of: path).contains(where: known.contains)
    }

    let stated = Dictionary(report.inputs.map { (Self.trimmed($0.path), $0.name) }) { first, _ in first }
    let name = { (path: String) in stated[path].flatMap { $0 } ?? Self.lastPart(of: path) }
    for alike in paths.withoutRepeats.grouped(by: name) {
      for (index, path) in alike.enumerated() { names[path] = name(path) + (alike.count > 1 ? " (\(index + 1))" : "") }
    }
    longPaths = names.keys.filter { $0.dropFirst().contains("/") }.sorted { ($0.count, $0) > ($1.count, $1) }
    let folders = longPaths.filter { $0.hasPrefix("/") }.map { String($0.dropLast(Self.lastPart(of: $0).count)) }
    homes = (homes + folders.filter { $0.hasSuffix("/") }).withoutRepeats
  }

  subscript(input: String) -> String { names[Self.trimmed(input)] ?? Self.lastPart(of: input) }

  /// For a note, a warning or an error, which may start with a path of any kind.
  func shortened(message: String) -> String {
    guard let path = Self.starts(of: message).last(where: { names[$0] != nil }), path != message else {
      return withoutPaths(message)
    }
    // The path may have been given with a slash at its end.
    let rest = message.dropFirst(path.count).replacing(/^\/+(?=[\/:,])/, with: "")
    return self[path] + withoutPaths(String(rest))
  }

  /// For text from the input or the config, which has a local path only by accident.
  func shortened(_ text: String) -> String {
    text.utf8.contains(UInt8(ascii: "/")) && homes.contains { text.contains($0) } ? withoutPaths(text) : text
  }

  private func withoutPaths(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "/")) else { return text }
    let named = longPaths.reduce(text) { $0.replacing($1, with: self[$1]) }
    return named.replacing(/(^|[\s'"(=]|file:\/\/)([~.]*\/[^\s'")]*)/) { match in
      let path = String(match.2)
      return match.1 + (homes.contains(where: path.hasPrefix) ? Self.lastPart(of: path) : path)
    }
  }

  /// The path that a message starts with, as in "PATH: no such file" and "PATH, line 3: the value is empty".
  private static func subject(of message: String) -> String? {
    guard !message.hasPrefix("seed '"), message.contains("/") else { return nil }
    return message.prefixMatch(of: /(.*\/[^\/]*?)(?:, lines? \d|: )/).map { String($0.1) }
  }

  private static func passedOver(in note: String) -> String? {
    note.wholeMatch(of: /Passed over, since it holds only other apps: (.+?)(?: \(--\w+\))?\./).map { String($0.1) }
  }

  /// Each start of the text at which a path could end, shortest first.
  private static func starts(of text: String) -> [String] {
    text.indices.filter { "/:,".contains(text[$0]) }.map { String(text[..<$0]) } + [text]
  }

  private static func trimmed(_ path: String) -> String {
    String(path.dropLast(path.dropFirst().reversed().prefix { $0 == "/" }.count))
  }

  private static func lastPart(of path: String) -> String {
    var parts: [Substring] = []
    for part in path.split(separator: "/") where part != "." {
      if part == ".." { _ = parts.popLast() } else { parts.append(part) }
    }
    return parts.last.map(String.init) ?? "folder"
  }
}
