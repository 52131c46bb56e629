import AtRestKit
import Foundation

extension Option {
  fileprivate static let hash = Option("hash", help: "Show each file's SHA-256")
  fileprivate static let backedUp = Option("backed-up", help: "Only the files that are backed up")
  fileprivate static let protectionClass = Option(
    "class", "NAME", choices: ProtectionClass.allCases.map(\.rawValue), help: "Only the files of this protection class")
  static let listFormat = Option("format", "NAME", short: "f", choices: ["text", "json"], help: "How to print it")
}

extension Command {
  static let list = Command(
    name: "ls", operands: "INPUT [PATH]", operandCount: 1...2, operandUses: [.input, nil],
    summary: "List every file with its size, date, format, backup status and protection class",
    discussion: "PATH picks a folder or a file of the input. Dates are in UTC. Names are not masked.",
    options: [.backedUp, .protectionClass, .hash, .evidence, .app, .passwordFile, .listFormat],
    examples: [
      ("atrest ls container", "See what an app has written"),
      ("atrest ls container/Library/Caches", "Only one folder"),
      ("atrest ls backup --app com.example.app --class none", "Files that a locked phone leaves open"),
    ],
    run: runList)
}

private func runList(_ arguments: Arguments) throws -> Int32 {
  var input = arguments.operands[0]
  var path = arguments.operands.dropFirst().first
  // Only its container can say whether a folder is backed up.
  if path == nil, HostFolder.isFolder(input), let container = HostFolder.container(around: input) {
    input = container.root
    path = container.path
  }
  var inventory = try Inventory(of: arguments.audit(of: [input]), path: path, hashing: arguments.has(.hash))
  guard inventory.containers.contains(where: { !$0.files.isEmpty }) || !inventory.problems.isEmpty else {
    throw AuditError("\(arguments.operands.joined(separator: ": ")): there is no file in it")
  }
  let wantedClass = arguments[.protectionClass].flatMap(ProtectionClass.init(rawValue:))
  let unknown = inventory.containers.flatMap(\.files).count { $0.protection.class == .unknown }
  if wantedClass != nil, wantedClass != .unknown, unknown > 0 {
    Console.warn("the class of \(unknown.counting("file")) is unknown, so the list may be incomplete (--evidence)")
  }
  inventory.keepFiles { file in
    (!arguments.has(.backedUp) || file.backup.status == .included)
      && (wantedClass ?? file.protection.class) == file.protection.class
  }
  try Console.write(arguments[.listFormat] == "json" ? json(inventory) : text(inventory))
  Console.error(inventory.problems)
  return (inventory.problems.isEmpty ? Verdict.clean : .incomplete).rawValue
}

private func text(_ inventory: Inventory) -> String {
  inventory.containers.map { container, files in
    let rows = files.map { file in
      [file.size.byteSize, file.modified?.toTheMinute ?? "-", file.format, file.backup.phrase, file.protection.phrase]
        + [file.sha256, file.path.printable].compactMap { $0 }
    }
    let place = container.root.isEmpty || container.root == container.id ? "" : "   in \(container.root.printable)"
    let title = "\(container.id.printable)   \(container.files.counting("file")), \(container.bytes.byteSize)\(place)"
    return ([title] + TextTable(rows, rightAligned: [0]).lines.map { "  \($0)" }).joined(separator: "\n") + "\n"
  }.joined(separator: "\n")
}

private func json(_ inventory: Inventory) -> String {
  let files = inventory.containers.flatMap { container, files in
    files.map { file in
      JSON.of([
        "container": container.id, "path": file.path, "size": file.size, "format": file.format, "sha256": file.sha256,
        "modified": file.modified?.ISO8601Format(), "looksEncrypted": file.looksEncrypted, "backup": file.backup,
        "protection": file.protection,
      ])
    }
  }
  return JSON.of(["containers": inventory.containers.map(\.summary), "files": files]).text
}
