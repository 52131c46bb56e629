import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Reads each file of a bundle in the way that its content calls for, within the bounds of the whole.
final class BundleReader {
  private static let mostNotes = 20
  private static let headSize = 4096

  let collector: ConstantCollector
  private(set) var isCutShort = false

  private let cancellation: Cancellation
  private let walker: StoreWalker
  private let largestStringTable: Int
  private let largestResource: Int
  private var codeBytesLeft: Int
  private var resourceBytesLeft: Int
  private var allNotes: [String] = []

  init(context: ReadContext) {
    let effort = min(max(1, context.limits.keyEffort), 1 << 20)
    cancellation = context.cancellation
    collector = ConstantCollector(effort: effort)
    largestStringTable = (32 << 20) * effort
    largestResource = (4 << 20) * effort
    codeBytesLeft = (1 << 30) * effort
    resourceBytesLeft = (32 << 20) * effort
    var limits = context.limits
    limits.decodedBytesFloor = min(limits.decodedBytesFloor, (256 << 10) * effort)
    limits.expansionRatio = min(limits.expansionRatio, 32 * effort)
    limits.bufferBytes = min(limits.bufferBytes, 2 * largestResource)
    walker = StoreWalker(
      context: ReadContext(registry: .withoutPrograms, limits: limits, cancellation: cancellation),
      visitor: ResourceValues(into: collector))
  }

  var notes: [String] {
    let rest = allNotes.count - Self.mostNotes
    return rest > 1 ? allNotes.prefix(Self.mostNotes) + ["\(rest) more files were not read in full for keys"] : allNotes
  }

  func read(_ file: BundleFile) {
    isCutShort = isCutShort || collector.isSpent
    guard !collector.isSpent else { return }
    collector.begin(file)
    do {
      let head = try file.entry.head(Self.headSize)
      try withExtendedLifetime(head) { try read(file, startingWith: head.bytes) }
    } catch {
      guard !cancellation.isCancelled else { return }
      let problem = ReadError(error)
      isCutShort = isCutShort || problem.reason == .limit
      allNotes.append("\(file.entry.path): not read in full for keys: \(problem)")
    }
    isCutShort = isCutShort || collector.isSpent
  }

  private func read(_ file: BundleFile, startingWith head: Bytes) throws {
    let media = MediaFile.name(of: head)
    if media == "Mach-O" {
      try readProgram(file.entry)
    } else if HermesStrings.recognizes(head) {
      try readBytecode(file.entry, HermesStrings(header: head))
    } else if file.isScript {
      try spend(file.entry.size, from: &codeBytesLeft)
      try RangeReader(file.entry).forEachWindow(in: 0..<file.entry.size) { window in
        try cancellation.check()
        try ScriptLiterals.find(in: window, collector.add)
      }
    } else if file.entry.size <= Literal.lengths.upperBound {
      // One random key in thousands starts as a picture or a sound does.
      try readResource(file.entry)
    } else if media == nil, try isWorthReading(file.entry, head: head) {
      try readResource(file.entry)
    }
  }

  private func readProgram(_ entry: Entry) throws {
    try spend(entry.size, from: &codeBytesLeft)
    var program = ProgramConstants(of: entry, cancellation: cancellation)
    defer {
      if program.isEncrypted {
        allNotes.append(
          "\(entry.path): the executable is encrypted by the App Store, so only its unencrypted parts were read for "
            + "keys; give a decrypted copy")
      }
    }
    try program.read(literals: collector.add) {
      collector.add(data: $0.window, address: $0.address, isRepeat: $0.isRepeat)
    }
  }

  private func readBytecode(_ entry: Entry, _ strings: HermesStrings) throws {
    let length = min(strings.length, entry.size)
    guard length <= largestStringTable else {
      throw ReadError(.limit, "its strings take up more than \(largestStringTable >> 20) MiB")
    }
    try spend(length, from: &codeBytesLeft)
    let start = try entry.head(length)
    try withExtendedLifetime(start) { try strings.read(start.bytes, collector.add) }
  }

  /// Models, maps and the like are large, and in no format that has values.
  private func isWorthReading(_ entry: Entry, head: Bytes) throws -> Bool {
    if entry.size <= Self.headSize || head.looksLikeText { return true }
    let store = Store(main: entry, neighbours: FileSet([entry]))
    return try FormatRegistry.withoutPrograms.formatName(of: store) != "binary"
  }

  private func readResource(_ entry: Entry) throws {
    guard entry.size <= largestResource else { throw ReadError(.limit, "larger than \(largestResource >> 20) MiB") }
    // Even a small file may expand.
    try spend(max(entry.size, 1 << 10), from: &resourceBytesLeft)
    let content = try entry.head(entry.size)
    let source = MemorySource(owning: content)
    defer { withExtendedLifetime(source) {} }
    let loaded = Entry(path: entry.path, size: source.size) { .seekable(source) }
    let problems = walker.walk(Store(main: loaded, neighbours: FileSet([loaded])))
    let hasFormat = walker.summary.format != nil
    if !hasFormat || !problems.isEmpty || source.size <= Literal.lengths.upperBound {
      try entry.name.withBytes { try readPlain(source.bytes, named: $0, hasFormat: hasFormat && problems.isEmpty) }
    }
    if let problem = problems.first(where: { [.limit, .damaged].contains($0.error.reason) }) { throw problem.error }
  }

  /// A file that is itself the key may pass for some format by chance.
  private func readPlain(_ content: Bytes, named name: Bytes, hasFormat: Bool) throws {
    let isText = content.looksLikeText
    var whole = Literal(content, at: 0, isText ? .guess : .bytes)
    whole.name = name
    if !hasFormat || KeyIsland.keyLengths.contains(content.count) { try collector.add(whole) }
    guard !hasFormat else { return }
    if isText {
      try SettingLines.find(in: content, fileName: name, collector.add)
      try ScriptLiterals.find(in: FileWindow(bytes: content), collector.add)
    } else {
      collector.add(data: FileWindow(bytes: content))
    }
  }

  private func spend(_ count: Int, from left: inout Int) throws {
    guard count <= left else { throw ReadError(.limit, "the bundle is too large") }
    left -= max(0, count)
  }
}
