import AtRestReading
import AtRestSupport

/// The live values of one store as hashes, grouped into the rows, elements and lines that hold them.
struct ValueTree {
  /// How a node is told from its siblings of the same name.
  enum Kind: UInt8 {
    case value
    /// By its number.
    case row
    /// By its first value, since it has no number.
    case keyedRow
    /// Its name says which it is, as a URL or the key of a setting does.
    case namedRow
    /// By its neighbours: an element of an array, or a line.
    case item
  }

  struct Node {
    let name: Int
    let number: Int
    /// Of all that is in it, in any order and under any numbers.
    var content = 0
    let parent: Int32
    var lastChild: Int32 = 0
    var previousSibling: Int32 = 0
    let kind: Kind
  }

  private struct Address: Hashable {
    let parent: Int32
    let name: Int
    let number: Int
  }

  static let mostNodes = 4_000_000

  /// The first is the root. Values are in the order in which they were added.
  private(set) var nodes = [Node(name: 0, number: 0, parent: 0, kind: .row)]
  private var groups: [Address: Int32] = [:]
  private var keyedRows = KeyedRowCounter()

  var isFull: Bool { nodes.count >= Self.mostNodes }

  mutating func add(_ leaf: Leaf) {
    guard !isFull else { return }
    var parent: Int32 = 0
    var name = Hasher()
    var isNamed = false
    var isRowID = false
    // A value is the same under another compression or encoding, but not once it is encrypted or plain.
    for step in leaf.comparedTrail where (step.role != .layer && step.role != .encoding) || step.keyNumber != nil {
      if step.keyNumber != nil { name.combine(step.format) }
      // A keychain item's note is its protection, which is compared as a value.
      if step.format != "keychain" { name.combine(step.note) }
      name.combine(step.owner)
      isNamed = isNamed || step.role == .url || step.noteIdentifiesPlace
      isRowID = step.role == .key && step.holdsOwnRowID(leaf.value.bytes)
      if step.role != .key { name.combine(step.name) }
      if let (kind, number) = group(of: step, isNamed: isNamed) {
        parent = group(Address(parent: parent, name: name.finalize(), number: number), kind: kind)
        name = Hasher()
        isNamed = false
      }
      if step.role == .key { name.combine(step.name) }
    }
    // A row that is only renumbered has not changed.
    let content = isRowID ? 0 : leaf.value.bytes.hashValue
    append(Node(name: name.finalize(), number: 0, content: content, parent: parent, kind: .value))
  }

  /// Works out the content of the groups, once every value is added.
  mutating func finish() {
    groups = [:]
    for index in nodes.indices.dropFirst().reversed() {
      nodes[Int(nodes[index].parent)].content &+= combinedHash(nodes[index].name, nodes[index].content)
    }
  }

  func children(of index: Int) -> [Int] {
    sequence(first: Int(nodes[index].lastChild)) { Int(nodes[$0].previousSibling) }.prefix { $0 != 0 }.reversed()
  }

  private mutating func group(of step: OwnedStep, isNamed: Bool) -> (Kind, number: Int)? {
    guard step.role == .key else { return step.number.map { (.item, $0) } }
    if let number = step.number { return (isNamed ? .namedRow : .row, number) }
    guard step.format == "sqlite", !step.owner.isEmpty, !isNamed else { return nil }
    return (.keyedRow, keyedRows.number(ofRowWith: step))
  }

  private mutating func group(_ address: Address, kind: Kind) -> Int32 {
    if let known = groups[address] { return known }
    groups[address] = Int32(nodes.count)
    append(Node(name: address.name, number: address.number, parent: address.parent, kind: kind))
    return Int32(nodes.count - 1)
  }

  private mutating func append(_ node: Node) {
    var node = node
    node.previousSibling = nodes[Int(node.parent)].lastChild
    nodes[Int(node.parent)].lastChild = Int32(nodes.count)
    nodes.append(node)
  }
}

/// Numbers the rows of tables without row ids. A row ends where one of its columns comes again.
private struct KeyedRowCounter {
  private var count = 0
  private var columns: [String] = []

  mutating func number(ofRowWith column: OwnedStep) -> Int {
    if columns.last == column.name { return count }
    if columns.contains(column.name) {
      count += 1
      columns = []
    }
    columns.append(column.name)
    return count
  }
}

extension OwnedStep {
  fileprivate func holdsOwnRowID(_ value: Bytes) -> Bool {
    guard let number, name.withBytes({ $0.endsIgnoringCase(with: "id") || $0.endsIgnoringCase(with: "pk") }) else {
      return false
    }
    return number.description.withBytes { $0 == value }
  }
}

extension Leaf {
  /// A file of one line has that line's step too, as it will once it has two.
  var comparedTrail: [OwnedStep] { trail.isEmpty && value.isText ? [.line(1)] : trail }
}

func combinedHash(_ first: Int, _ second: Int, _ third: Int = 0) -> Int {
  var hasher = Hasher()
  hasher.combine(first)
  hasher.combine(second)
  hasher.combine(third)
  return hasher.finalize()
}
