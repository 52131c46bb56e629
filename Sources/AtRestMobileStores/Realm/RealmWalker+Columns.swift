import AtRestReading
import AtRestSupport

/// Tables of format 9 and earlier: a B+tree for each property.
extension RealmWalker {
  /// Takes a value with its row, and the steps to it within that row.
  private typealias Placing = (_ row: Int, [Step], RealmCell) throws -> Void

  /// The name of each class's primary key, from the table `pk`.
  func declaredPrimaryKeys(names: RealmLeaf, tables: RealmNode) throws -> [Bytes: Bytes] {
    try sink.budget.spend(visited: names.count)
    guard let index = try (0..<names.count).first(where: { try names.cell($0).bytes.equals("pk") }),
      let table = try tables.optionalChild(index)
    else { return [:] }
    let columns = try columns(inSpec: table.child(0))
    guard columns.count == 2 else { return [:] }
    let (classes, properties) = (try keys(in: columns[0], of: table), try keys(in: columns[1], of: table))
    for name in classes { try sink.budget.spend(visited: name.bytes.count) }
    return Dictionary(zip(classes.map { Self.className($0.bytes) }, properties.map(\.bytes))) { first, _ in first }
  }

  func readColumns(of table: Table, primaryKey: Bytes?) throws {
    let roots = try table.node.child(1)
    // They only label rows. If they cannot be read, that is reported with their column, below.
    var notes: [RealmCell] = []
    if let column = table.columns.first(where: { $0.name == primaryKey }) {
      do { notes = try keys(in: column, of: table.node) } catch is ReadError {}
    }
    let keyName = table.keyName
    let isKeyed = keyName == primaryKey && table.columns.contains { $0.name == keyName && $0.type == .string }
    for column in table.columns {
      try tolerating(at: .key("realm", column.name, owner: table.name)) {
        try read(column, in: roots) { row, steps, cell in
          if case .nothing = cell { return }
          try withNote(row < notes.count ? notes[row] : .nothing) { note in
            let step = Step.key("realm", column.name, owner: table.name, row: row, note: note)
            try sink.at(step.identifiedByNote(isKeyed && column.name != keyName)) {
              try sink.at(all: steps[...]) { try read(cell) }
            }
          }
        }
      }
    }
  }

  private func keys(in column: RealmColumn, of table: RealmNode) throws -> [RealmCell] {
    try cells(
      in: table.child(1).child(column.slot), of: column.knownType(), isNullable: column.isNullable,
      enumeration: enumeration(of: column))
  }

  private func read(_ column: RealmColumn, in roots: RealmNode, placing place: Placing) throws {
    let type = try column.knownType()
    guard isWanted(type) else { return }
    let root = try roots.child(column.slot)
    guard isWanted(root) else { return }
    switch type {
    case .subtable: try readSubtables(root, columns: columns(inSpec: column.subspec()), placing: place)
    case .mixed: try readMixed(root, placing: place)
    default:
      try forEachCell(in: root, of: type, isNullable: column.isNullable, enumeration: enumeration(of: column)) {
        try place($0, [], $1)
      }
    }
  }

  /// A list of plain values is a subtable with one column.
  private func readSubtables(_ root: RealmNode, columns: [RealmColumn], placing place: Placing) throws {
    try forEachElement(in: root) { row, leaf, index in
      guard let roots = try leaf.optionalChild(index) else { return }
      try descending(into: roots) {
        for column in columns {
          try sink.budget.spend(visited: 0)
          try read(column, in: roots) { position, steps, cell in
            let name = columns.count == 1 ? [] : [Step.key("realm", column.name)]
            try place(row, [Step.index("realm", position)] + name + steps, cell)
          }
        }
      }
    }
  }

  /// A tree of types, a tree of tagged numbers, and a tree of the strings and binaries that some of those index.
  private func readMixed(_ node: RealmNode, placing place: Placing) throws {
    let negativeInteger = 12
    let types = try cells(in: node.child(0), of: .integer)
    let blobs = try node.optionalChild(2).map { try cells(in: $0, of: .binary) } ?? []
    try forEachElement(in: node.child(1)) { row, leaf, index in
      guard row < types.count, case .integer(let code) = types[row] else { throw node.damage("has too few types") }
      let number = Int(UInt(bitPattern: leaf[index]) >> 1)
      switch RealmType(rawValue: code) {
      case .integer: try place(row, [], .integer(number))
      case _ where code == negativeInteger: try place(row, [], .integer(number | .min))
      case .string, .binary:
        guard number < blobs.count else { throw node.damage("names a value that is not there") }
        let (blob, isText) = (blobs[number], code == RealmType.string.rawValue)
        try place(row, [], isText && !blob.bytes.isEmpty ? .text(blob.bytes.upTo(blob.bytes.count - 1)) : blob)
      case .subtable: try tolerating { throw ReadError(.unsupported, "a table inside a mixed value is not read") }
      default: break
      }
    }
  }

  private func forEachElement(in root: RealmNode, _ body: (_ row: Int, RealmNode, _ index: Int) throws -> Void) throws {
    var start = 0
    try root.forEachLeaf(paying: sink) { leaf in
      defer { start += leaf.count }
      guard leaf.width > 0 else { return }
      try sink.budget.spend(visited: leaf.count)
      for index in 0..<leaf.count { try body(start + index, leaf, index) }
    }
  }
}
