import AtRestSupport

/// What keychain-dumper prints: for each item a title, a line of dashes and `Name: value` lines.
enum KeychainDumperOutput: KeychainToolOutput {
  private static let titles = ["Generic Password", "Internet Password", "Certificate", "Key", "Identity"]

  /// Where the first item starts, or the notice that there is none.
  static func start(in text: Bytes) -> Int? {
    let lines = text.lines
    return lines.indices.first { title(at: $0, in: lines) != nil || isEmptyNotice(lines[$0]) }
      .flatMap { text.offset(of: lines[$0]) }
  }

  static func read(_ text: Bytes, from _: Int) -> KeychainDump {
    let lines = text.lines
    let starts = lines.indices.compactMap { index in title(at: index, in: lines).map { (index: index, title: $0) } }
    var (items, unreadable) = ([KeychainItem](), [String: Int]())
    var otherLines = Array(lines[..<(starts.first?.index ?? lines.count)])
    var broken: [BrokenItem] = []
    var partsOfIdentity: Set<String> = []
    for (start, end) in zip(starts, starts.dropFirst().map(\.index) + [lines.count]) {
      // Only as many carriage returns as the dashes have belong to the line end. The rest are data.
      let dashes = lines[start.index + 1]
      let returns = dashes.count - dashes.skipBack(from: dashes.count) { $0 == "\r" }
      let body = lines[(start.index + 2)..<end].map { line in
        line.upTo(max(line.count - returns, line.skipBack(from: line.count) { $0 == "\r" }))
      }
      // An identity may be a bare title above its certificate and its key.
      if start.title == "Identity", end < lines.count, body.allSatisfy(\.trimmed.isEmpty) {
        partsOfIdentity = ["Certificate", "Key"]
        continue
      }
      let isPart = partsOfIdentity.remove(start.title) != nil
      if !isPart { partsOfIdentity = [] }
      let itemClass = isPart ? "identity" : start.title.lowercased()
      do {
        let entry = try KeychainDumperEntry(body, itemClass: itemClass, isLast: end == lines.count)
        items.append(entry.item)
        otherLines += entry.otherLines
        for cause in entry.losses { unreadable[cause, default: 0] += 1 }
      } catch {
        broken.append(BrokenItem(line: start.index + 1, cause: error.cause))
        otherLines += lines[start.index..<end]
      }
    }
    var dump = KeychainDump(items: items, unreadable: unreadable)
    dump.brokenItems = broken
    dump.otherText = otherLines.flatMap { $0.array + [0x0A] }
    return dump
  }

  /// Whether the tool says that a class has no items, or gives the hint that follows that.
  static func isNotice(_ line: Bytes) -> Bool { isEmptyNotice(line) || line.starts(with: "[HINT] ") }

  private static func isEmptyNotice(_ line: Bytes) -> Bool {
    guard line.starts(with: "[INFO] No ") || line.starts(with: "No ") else { return false }
    return titles.contains { line.string.contains("No \($0) Keychain items found") }
  }

  private static func title(at index: Int, in lines: [Bytes]) -> String? {
    guard index + 1 < lines.count, isDashes(lines[index + 1]) else { return nil }
    let title = lines[index].trimmed.string
    guard titles.contains(title) else { return nil }
    // A stored note can have a heading such as "Key" too, so what follows must fit as well.
    let next = index + 2 < lines.count ? lines[index + 2].trimmed : .empty
    let fits = title.hasSuffix("Password") || KeychainDumperEntry.label(of: next) != nil || titles.contains(next.string)
    return fits ? title : nil
  }

  private static func isDashes(_ line: Bytes) -> Bool {
    line.trimmed.count >= 3 && line.trimmed.allSatisfy { $0 == "-" }
  }
}
