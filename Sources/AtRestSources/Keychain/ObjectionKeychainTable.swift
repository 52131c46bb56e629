import AtRestSupport

/// What objection's `ios keychain dump` prints without `--json`: a table with a few of each item's attributes.
enum ObjectionKeychainTable: KeychainToolOutput {
  private static let titles = ["Created", "Accessible", "ACL", "Type", "Account", "Service", "Data"]
  private static let classes = [
    "Password": "generic password", "kSecClassInternetPassword": "internet password", "kSecClassKey": "key",
    "kSecClassCertificate": "certificate", "kSecClassIdentity": "identity",
  ]

  static func start(in text: Bytes) -> Int? {
    text.lines.first {
      $0.starts(with: "Created ") && $0.string.split(whereSeparator: \.isWhitespace).elementsEqual(titles) { $0 == $1 }
    }
    .flatMap(text.offset)
  }

  static func read(_ text: Bytes, from start: Int) -> KeychainDump {
    let lines = text.from(start).lines
    let header = lines[0]
    let columns = (0..<header.count).filter { header[$0].isLetter && !header[$0 - 1].isLetter }
    var (rows, end) = ([[[UInt8]]](), text.count)
    var strayLines: [[UInt8]] = []
    var broken: [BrokenItem] = []
    let firstLine = 1 + text.upTo(start).occurrences(of: 0x0A)
    for (number, line) in lines.enumerated().dropFirst() where !line.allSatisfy({ $0 == "-" || $0.isWhitespace }) {
      let cells = cells(of: line, columns: columns)
      if isDate(cells[0]) {
        rows.append(cells)
      } else if let last = rows.indices.last, cells[..<4].allSatisfy(\.isEmpty) {
        // A value of several lines.
        for index in cells.indices where !cells[index].isEmpty { rows[last][index] += [0x0A] + cells[index] }
      } else if number + 1 < lines.count, isWholeRow(Self.cells(of: lines[number + 1], columns: columns)) {
        strayLines.append(line.array)
        broken.append(BrokenItem(line: firstLine + number, cause: "its row does not start with a date"))
      } else {
        end = text.offset(of: line) ?? end
        break
      }
    }
    let cause = "were printed as a table, which omits most attributes (dump them with --json)"
    var dump = KeychainDump(items: rows.map(item), unreadable: rows.isEmpty ? [:] : [cause: rows.count])
    let settings: [[UInt8]] = rows.flatMap { Array($0[1...3]) }.withoutRepeats
    let otherParts: [[UInt8]] = [text.upTo(start).array, text.from(end).array] + settings + strayLines
    dump.brokenItems = broken
    dump.otherText = Array(otherParts.joined(separator: [0x0A]))
    dump.isFromOneApp = true
    return dump
  }

  /// Other output may follow the table, and start with a date as well.
  private static func isWholeRow(_ cells: [[UInt8]]) -> Bool { isDate(cells[0]) && item(cells).accessibility != nil }

  private static func isDate(_ cell: [UInt8]) -> Bool {
    !cell.isEmpty && cell.allSatisfy { $0.isDigit || "-: +".utf8.contains($0) }
  }

  /// Columns count characters on a screen, so after other scripts a cut moves to the next gap between cells.
  private static func cells(of line: Bytes, columns: [Int]) -> [[UInt8]] {
    var cuts = [0]
    for (column, previous) in zip(columns.dropFirst(), columns) {
      var cut = cuts[cuts.count - 1] + column - previous
      while cut < line.count, !(line[cut - 2] == " " && line[cut - 1] == " ") { cut += 1 }
      cuts.append(cut)
    }
    return zip(cuts, cuts.dropFirst() + [line.count]).map { line.slice($0, $1).trimmed.array }
  }

  private static func item(_ cells: [[UInt8]]) -> KeychainItem {
    let words = cells.map { String(decoding: $0, as: UTF8.self) }
    var item = KeychainItem(itemClass: classes[words[3]] ?? "generic password")
    item.accessibility = KeychainItem.Accessibility(spelled: "kSecAttrAccessible" + words[1])
    item.accessControl = words[2].isEmpty || words[2] == "None" ? nil : words[2]
    for (name, value) in zip(["account", "service", "data"], cells[4...]) { item.add(name, value) }
    return item
  }
}
