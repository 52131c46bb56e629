import AtRestReading
import AtRestSupport

/// Tables of format 10 and later: a tree of clusters, each with a leaf per property for some hundred objects.
extension RealmWalker {
  private struct Property {
    let column: RealmColumn
    let type: RealmType
    let enumeration: [RealmCell]?
    let isPrimaryKey: Bool

    func leaf(in cluster: RealmNode) throws -> RealmLeaf {
      try RealmLeaf(
        cluster.child(column.slot), of: type, shape: column.shape, isNullable: column.isNullable,
        enumeration: enumeration)
    }
  }

  func readClusters(of table: Table) throws {
    let primaryKey = table.node.tagged(11)
    var properties: [Property] = []
    for column in table.columns {
      try tolerating(at: .key("realm", column.name, owner: table.name)) {
        let type = try column.knownType()
        let isPrimaryKey = column.key == primaryKey && (type == .string || type == .integer)
        guard isPrimaryKey || isWanted(type) || column.shape == .dictionary else { return }
        properties.append(
          Property(column: column, type: type, enumeration: try enumeration(of: column), isPrimaryKey: isPrimaryKey))
      }
    }
    let keyName = table.keyName
    let isKeyed = properties.contains { $0.isPrimaryKey && $0.type == .string && $0.column.name == keyName }
    try forEachCluster(under: table.node.child(2)) { cluster, firstKey in
      try readObjects(
        in: cluster, from: firstKey, properties: properties, owner: table.name, keyName: isKeyed ? keyName : nil)
    }
  }

  /// Goes through the clusters of a tree, each with the number that its keys are counted from.
  func forEachCluster(under root: RealmNode, _ body: (RealmNode, Int) throws -> Void) throws {
    var seen: Set<Int> = []
    func walk(_ node: RealmNode, base: Int, depth: Int) throws {
      guard isWanted(node) else { return }
      guard node.isInner else { return try body(node, base) }
      guard depth < RealmNode.deepestTree, seen.insert(node.ref).inserted, node.count >= 3, node.width > 0 else {
        throw node.damage("is no part of a tree")
      }
      let (offsets, shift) = (try node.optionalChild(0), 8 &* (node.tagged(1) ?? 0))
      for index in 0..<node.count - 3 {
        try sink.budget.spend(visited: 0)
        try tolerating {
          try walk(node.child(index + 3), base: base &+ (offsets?.unsigned(index) ?? index &<< shift), depth: depth + 1)
        }
      }
    }
    try walk(root, base: 0, depth: 0)
  }

  private func readObjects(in cluster: RealmNode, from base: Int, properties: [Property], owner: Bytes, keyName: Bytes?)
    throws
  {
    let keys = try cluster.optionalChild(0)
    guard let count = keys?.count ?? cluster.tagged(0) else { throw cluster.damage("is no cluster") }
    var leaves: [(name: Bytes, leaf: RealmLeaf)] = []
    var primaryKeys: RealmLeaf?
    for property in properties {
      try sink.budget.spend(visited: 0)
      try tolerating(at: .key("realm", property.column.name, owner: owner)) {
        let leaf = try property.leaf(in: cluster)
        guard leaf.count == count else { throw leaf.node.damage("does not have a value for each object") }
        if property.isPrimaryKey { primaryKeys = leaf }
        if isWanted(leaf.node), !leaf.isBlank { leaves.append((property.column.name, leaf)) }
      }
    }
    guard !leaves.isEmpty else { return }
    for row in 0..<count {
      try sink.budget.spend(visited: leaves.count)
      let key = base &+ (keys?.unsigned(row) ?? row)
      // A primary key that cannot be read is reported as a value, below.
      try withNote((try? primaryKeys?.cell(row)) ?? .nothing) { note in
        for (name, leaf) in leaves {
          let step = Step.key("realm", name, owner: owner, row: key, note: note)
            .identifiedByNote(keyName != nil && name != keyName)
          try tolerating(at: step) { try read(leaf.cell(row), at: step) }
        }
      }
    }
  }
}
