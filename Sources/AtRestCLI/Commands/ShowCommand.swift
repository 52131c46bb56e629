import AtRestKit
import AtRestSupport
import Foundation

extension Option {
  fileprivate static let at = Option("at", "LOCATION", help: "One place, with its row, exchange or dictionary")
  fileprivate static let offset = Option("offset", "N", help: "The byte of the file at which that place is stored")
  fileprivate static let within = Option("within", "N", help: "The byte of a long value at that place to show it from")
  fileprivate static let live = Option("live", help: "Leave out deleted data")
  fileprivate static let internals = Option("all", help: "Also show the schema and a store's internal values")
  fileprivate static let lines = Option("lines", help: "A located value a line, whole, in the place of tables")
  fileprivate static let raw = Option("raw", help: "Write the bytes of the value at --at, or else of the file")
  fileprivate static let rawOutput = Option(
    "output", "FILE", short: "o", writes: true, help: "Where --raw writes to: a file that only you can read")
  fileprivate static let png = Option("png", "FILE", writes: true, help: "Write a snapshot out as a PNG instead")
}

extension Command {
  static let show = Command(
    name: "show", operands: "INPUT [PATH]", operandCount: 1...2, operandUses: [.input, nil],
    summary: "Print a file or a folder, decoded, or one place in it",
    discussion:
      "PATH is as a report or 'atrest ls' gives it, as the shell completes it, or just a file's name. LOCATION is as "
      + "a report gives it, or the start of that; > will do for ›. Values are not masked.",
    options: [
      .at, .offset, .within, .live, .internals, .lines, .listFormat, .raw, .rawOutput, .png, .app, .evidence,
      .passwordFile,
      .keyFile, .seedAsKey, .seedsAsKeys, .ocr,
    ] + Option.limits,
    examples: [
      ("atrest show container Cache.db", "Read the cached requests"),
      ("atrest show container/Library/Preferences", "Read every file in a folder"),
      ("atrest show Model.sqlite | grep '^deleted'", "See what can be recovered from a database"),
      ("atrest show state.plist --at 'user > avatar' --raw -o avatar.jpg", "Take out a nested value"),
    ],
    run: runShow)
}

private func runShow(_ arguments: Arguments) throws -> Int32 {
  try checkCombination(arguments)
  let input = try HostFolder.unmasked(arguments.operands[0])
  // The run may read more than the operand spells out: a masked input, or the container that it is in.
  let reads = [input, HostFolder.container(around: input)?.root].compactMap { $0 }
  _ = try OutputFile.all(
    at: arguments.outputs.compactMap(\.path), sparing: reads.map { PathRead(path: $0, isInput: true, flag: nil) })

  let audit = try arguments.audit(of: [input])
  var place = FileViewer.Place(location: arguments[.at], offset: try arguments.number(.offset, in: 0...1 << 50))
  place?.within = try arguments.number(.within, in: 0...1 << 50)
  let viewer = try FileViewer(audit, path: arguments.operands.dropFirst().first, onlyLive: arguments.has(.live))
  // They may be why a place was not found. A closed pipe cancels the walk, which is no fault of the file.
  defer { if !audit.cancellation.isCancelled { Console.warn(viewer.problems.map(\.message)) } }
  if arguments.has(.png) {
    let png = try viewer.png(at: place)
    try png.bytes.withBytes(arguments.output.write)
    Console.warn(png.flaws)
  } else if arguments.has(.raw) {
    try writeRaw(from: viewer, at: place, to: arguments.output)
  } else if let place, !arguments.has(.lines), arguments[.listFormat] != "json" {
    let view = try viewer.view(of: place, showsInternals: arguments.has(.internals))
    try Console.write(view.lines.map { $0 + "\n" }.joined())
    if view.isPartial { Console.note("Add --lines for all of what is marked.\n") }
  } else {
    let hiddenCount = try LinePrinter.run(cancelling: audit.cancellation) { printer in
      try printValues(of: viewer, at: place, arguments: arguments, print: printer.print)
    }
    if hiddenCount > 0 { Console.note("Left out: \(hiddenCount.counting("schema or internal value")) (--all).\n") }
  }
  return (viewer.problems.contains(where: \.failsRun) ? Verdict.incomplete : .clean).rawValue
}

private func checkCombination(_ arguments: Arguments) throws {
  let forms = [.raw, .png, .lines].filter(arguments.has).map(\.flag)
  guard forms.count <= 1 else { throw AuditError("\(forms[0]) and \(forms[1]) do not go together") }
  guard !arguments.has(.raw) || arguments[.listFormat] != "json" else {
    throw AuditError("--raw and --format json do not go together")
  }
  guard arguments.has(.raw) || !arguments.has(.rawOutput) else {
    throw AuditError("--output goes with --raw; to keep the text, redirect it with >")
  }
}

/// Returns how many values were left out.
private func printValues(
  of viewer: FileViewer, at place: FileViewer.Place?, arguments: Arguments, print: @escaping (String) -> Void
) throws -> Int {
  guard arguments[.listFormat] != "json" else {
    var source: FileViewer.Source?
    try viewer.forEachValue(at: place) {
      source = viewer.showsSeveral ? $0 : nil
    } receive: {
      print(json($0, in: source).line)
    }
    return 0
  }
  let overview = Overview(
    width: Console.width, showsInternals: arguments.has(.internals) || place != nil, laysOut: !arguments.has(.lines),
    output: print)
  var heading: String?
  try viewer.forEachValue(at: place) { source in
    guard viewer.showsSeveral, source.fullPath != heading else { return }
    heading = source.fullPath
    overview.start(heading: source.fullPath.isEmpty ? "." : source.fullPath)
  } receive: {
    overview.add($0)
  }
  overview.finish()
  return overview.hiddenCount
}

private func json(_ value: ShownValue, in source: FileViewer.Source?) -> JSON {
  let file = source.map { [("container", $0.container), ("path", $0.path)] } ?? []
  let own = [("location", value.location), ("value", value.value), ("state", value.isDeleted ? "deleted" : "live")]
  return .object((file + own).map { ($0, .string($1)) })
}

private func writeRaw(from viewer: FileViewer, at place: FileViewer.Place?, to output: OutputFile) throws {
  guard output.path == nil, isatty(STDOUT_FILENO) == 1 else {
    return try output.write(pieces: { try viewer.forEachRawPiece(at: place, $0) })
  }
  try viewer.forEachRawPiece(at: place) { bytes in
    // A terminal would obey control characters.
    let lines = bytes.string.unicodeScalars.split { "\n\r\t".unicodeScalars.contains($0) }.map { String($0) }
    guard bytes.looksLikeText, lines.allSatisfy({ $0.printable == $0 }) else {
      throw AuditError("these bytes are not for a terminal; give --output FILE, or pipe them on")
    }
    try output.write(bytes)
  }
  Console.note("\n")
}
