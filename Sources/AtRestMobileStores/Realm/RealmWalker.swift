import AtRestReading
import AtRestSupport

/// Hands over the objects of one commit.
final class RealmWalker {
  struct Table {
    /// Without the `class_` that the tables of an app's classes start with.
    let name: Bytes
    let node: RealmNode
    let columns: [RealmColumn]

    /// The property that is the key, if the class is one of keys and values.
    var keyName: Bytes? { RowKey.column(among: columns.map(\.name.string)).map { columns[$0].name } }
  }

  /// Realm refuses to nest collections deeper.
  private static let deepestCollection = 100
  /// A longer primary key is left out of locations. Cutting it could leave part of a secret unmasked.
  private static let longestNote = 128

  let commit: RealmCommit
  let sink: ValueSink
  /// For an earlier commit, the space that the current one has freed. The two share everything outside it.
  private let freed: RealmFreeSpace?
  private var depth = 0

  private(set) var isComplete = true
  /// The strings and binaries that an earlier commit has given a place.
  private(set) var namedRemnants: Set<Bytes> = []

  init(_ commit: RealmCommit, onlyIn freed: RealmFreeSpace? = nil, with sink: ValueSink) {
    (self.commit, self.freed, self.sink) = (commit, freed, sink)
  }

  func read() throws {
    let (names, tables) = (try commit.tableNames(), try commit.tables())
    guard names.count == tables.count else { throw tables.damage("is no list of classes") }
    var primaryKeys: [Bytes: Bytes] = [:]
    if !commit.usesClusters { try tolerating { primaryKeys = try declaredPrimaryKeys(names: names, tables: tables) } }
    for index in 0..<tables.count {
      try sink.budget.spend(visited: 0)
      var name = Bytes.empty
      try tolerating { name = Self.className(try names.cell(index).bytes) }
      try tolerating(at: .part("realm", name)) {
        guard let node = try tables.optionalChild(index), isWanted(node) else { return }
        let table = Table(name: name, node: node, columns: try columns(inSpec: node.child(0)))
        if freed == nil { try readNames(of: table) }
        try commit.usesClusters ? readClusters(of: table) : readColumns(of: table, primaryKey: primaryKeys[name])
      }
    }
  }

  static func className(_ tableName: Bytes) -> Bytes {
    tableName.starts(with: "class_") ? tableName.from(6) : tableName
  }

  func columns(inSpec spec: RealmNode) throws -> [RealmColumn] {
    try RealmColumn.all(in: spec, of: commit, paying: sink)
  }

  private func readNames(of table: Table) throws {
    try sink.at(.part("realm", Bytes("schema"))) {
      try sink.entry(.part("realm", table.name)) {
        for column in table.columns { try sink.entry(.key("realm", column.name)) {} }
      }
    }
  }

  // MARK: What to read

  func isWanted(_ node: RealmNode) -> Bool { freed?.contains(node.ref) ?? true }
  func isWanted(_ type: RealmType) -> Bool { type.isRead && (sink.wants.numbers || !type.isNumber) }

  /// Lists a failure of `body` as a gap at `step`, which is no part of the trail of what `body` hands over.
  func tolerating(at step: Step? = nil, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch let error as ReadError {
      isComplete = false
      let gap = ReadError(error.reason, "Realm: \(error)")
      // Whatever is odd about an earlier commit may only have been overwritten.
      guard freed == nil else { return }
      guard let step else { return sink.report(gap) }
      try sink.at(step) { sink.report(gap) }
    }
  }

  // MARK: Values

  /// Lends a primary key as the note of a step.
  func withNote(_ key: RealmCell, _ body: (Bytes) throws -> Void) throws {
    if case .integer(let number) = key { return try String(number).withBytes(body) }
    try body(key.bytes.count <= Self.longestNote ? key.bytes : .empty)
  }

  func read(_ cell: RealmCell, at step: Step) throws {
    if case .nothing = cell { return }
    try sink.at(step) { try read(cell) }
  }

  func read(_ cell: RealmCell) throws {
    if let freed, !cell.bytes.isEmpty {
      guard let offset = commit.top.file.offset(of: cell.bytes), freed.contains(offset) else { return }
      namedRemnants.insert(cell.bytes)
    }
    switch cell {
    case .nothing: break
    case .text(let bytes): try sink.text(bytes)
    case .data(let bytes): try sink.data(bytes)
    case .pieces(let node, let isText): try readPieces(node, isText: isText)
    case .integer(let number): try sink.integer(number)
    // By way of its shortest spelling, or 0.1 would become 0.10000000149.
    case .float(let number): try sink.real(Double(number.description) ?? Double(number))
    case .double(let number): try sink.real(number)
    case .identifier(let bytes): try readIdentifier(bytes)
    case .list(let root, let type, let isNullable):
      try descending(into: root) {
        try forEachCell(in: root, of: type, isNullable: isNullable) { try read($1, at: .index("realm", $0)) }
      }
    case .dictionary(let node): try descending(into: node) { try readDictionary(node) }
    }
  }

  func descending(into collection: RealmNode, _ body: () throws -> Void) throws {
    guard isWanted(collection) else { return }
    guard depth < Self.deepestCollection else { throw collection.damage("is nested without end") }
    depth += 1
    defer { depth -= 1 }
    try body()
  }

  private func readIdentifier(_ bytes: Bytes) throws {
    try sink.memory.withBuffer { text in
      let digits = Bytes("0123456789abcdef")
      for (index, byte) in bytes.enumerated() {
        if bytes.count == 16, index == 4 || index == 6 || index == 8 || index == 10 { text.append(UInt8(ascii: "-")) }
        text.append(digits[Int(byte >> 4)])
        text.append(digits[Int(byte & 15)])
      }
      try sink.visit(Value(text.bytes, .id))
    }
  }

  private func readPieces(_ node: RealmNode, isText: Bool) throws {
    guard isWanted(node) else { return }
    try sink.budget.spend(visited: node.count)
    let size = try (0..<node.count).reduce(0) { try $0 + node.child($1).payload.count }
    guard size <= node.file.count else { throw node.damage("holds more than the file does") }
    try sink.memory.holding(size) {
      let whole = ByteBuffer(capacity: size)
      defer { withExtendedLifetime(whole) {} }
      for index in 0..<node.count { whole.append(try node.child(index).payload) }
      try isText ? sink.text(whole.bytes.upTo(size - 1)) : sink.data(whole.bytes)
    }
  }

  private func readDictionary(_ node: RealmNode) throws {
    func readEntry(_ key: RealmCell, _ value: RealmCell) throws {
      if freed != nil { namedRemnants.insert(key.bytes) }
      try sink.entry(.key("realm", key.bytes)) { try read(value) }
    }
    if commit.keepsDictionariesInClusters {
      return try forEachCluster(under: node) { cluster, _ in
        let (keys, values) = (try RealmLeaf(cluster.child(1), of: .string), try RealmLeaf(cluster.child(2), of: .mixed))
        for index in 0..<keys.count { try readEntry(keys.cell(index), values.cell(index)) }
      }
    }
    let keys = try cells(in: node.child(0), of: .string)
    var index = 0
    try node.child(1).forEachLeaf(paying: sink) { leaf in
      let values = try RealmLeaf(leaf, of: .mixed)
      guard values.count <= keys.count - index else { throw node.damage("has more values than keys") }
      for position in 0..<values.count { try readEntry(keys[index + position], values.cell(position)) }
      index += values.count
    }
    guard index == keys.count else { throw node.damage("has more keys than values") }
  }

  // MARK: B+trees

  /// Goes through the values of a tree that are worth handing over, with their indexes.
  func forEachCell(
    in root: RealmNode, of type: RealmType, isNullable: Bool, enumeration: [RealmCell]? = nil,
    _ body: (Int, RealmCell) throws -> Void
  ) throws {
    var start = 0
    try root.forEachLeaf(paying: sink) { node in
      let leaf = try RealmLeaf(node, of: type, isNullable: isNullable, enumeration: enumeration)
      defer { start += leaf.count }
      guard isWanted(node), !leaf.isBlank else { return }
      try sink.budget.spend(visited: leaf.count)
      for index in 0..<leaf.count { try body(start + index, leaf.cell(index)) }
    }
  }

  /// All of a tree whose values are looked up by index. Those are keys, which differ and so take room in the file.
  func cells(in root: RealmNode, of type: RealmType, isNullable: Bool = false, enumeration: [RealmCell]? = nil) throws
    -> [RealmCell]
  {
    var cells: [RealmCell] = []
    try root.forEachLeaf(paying: sink) { node in
      let leaf = try RealmLeaf(node, of: type, isNullable: isNullable, enumeration: enumeration)
      guard cells.count + leaf.count <= root.file.count / 2 else { throw node.damage("holds more than the file does") }
      guard (cells.count + leaf.count) * MemoryLayout<RealmCell>.stride <= sink.memory.limit else {
        throw sink.memory.tooLargeToHold()
      }
      try sink.budget.spend(visited: 8 * leaf.count)
      for index in 0..<leaf.count { cells.append(try leaf.cell(index)) }
    }
    return cells
  }

  func enumeration(of column: RealmColumn) throws -> [RealmCell]? {
    guard column.type == (commit.usesClusters ? .string : .enumeratedString) else { return nil }
    return try column.enumeration().map { try cells(in: $0, of: .string) }
  }
}
