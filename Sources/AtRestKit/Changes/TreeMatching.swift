/// Pairs the values of two versions of a store, in linear time. What is left without a partner was added or removed.
struct TreeMatching {
  enum Fate: Equatable {
    case alone
    case same
    /// With the index of its partner.
    case changed(Int32)
  }

  /// The children of two paired nodes that have no partner yet.
  private struct Unpaired {
    var old: [Int]
    var new: [Int]
  }

  private let old: ValueTree
  private let new: ValueTree
  /// By node, its partner or 0.
  private var oldPartners: [Int32]
  private var newPartners: [Int32]

  init(_ old: ValueTree, _ new: ValueTree) {
    self.old = old
    self.new = new
    oldPartners = Array(repeating: 0, count: old.nodes.count)
    newPartners = Array(repeating: 0, count: new.nodes.count)
    pairChildren(of: 0)
    // A parent comes before its children.
    for index in old.nodes.indices where oldPartners[index] != 0 && old.nodes[index].kind != .value {
      if !isSame(index) { pairChildren(of: index) }
    }
  }

  /// For each value, in the order in which they were added. A changed one has the node of the old value.
  var fates: (old: [Fate], new: [Fate]) {
    let oldFates = fates(in: old) { oldPartners[$0] == 0 ? nil : $0 }
    let newFates = fates(in: new) { newPartners[$0] == 0 ? nil : Int(newPartners[$0]) }
    return (oldFates, newFates)
  }

  private func fates(in tree: ValueTree, oldNodeOfPair: (Int) -> Int?) -> [Fate] {
    var all = [Fate](repeating: .alone, count: tree.nodes.count)
    for index in tree.nodes.indices.dropFirst() {
      if let node = oldNodeOfPair(index) {
        all[index] = isSame(node) ? .same : .changed(Int32(node))
      } else if all[Int(tree.nodes[index].parent)] == .same {
        all[index] = .same
      }
    }
    return zip(all, tree.nodes).filter { $1.kind == .value }.map(\.0)
  }

  private func isSame(_ index: Int) -> Bool { old.nodes[index].content == new.nodes[Int(oldPartners[index])].content }

  /// From the surest sign that two nodes are one to the weakest.
  private mutating func pairChildren(of parent: Int) {
    let all = Unpaired(old: old.children(of: parent), new: new.children(of: Int(oldPartners[parent])))
    var rest = all
    pair(&rest) { tree, index in
      let node = tree.nodes[index]
      return node.kind == .item ? nil : combinedHash(node.name, node.content, node.kind == .keyedRow ? 0 : node.number)
    }
    pair(&rest) { tree, index in combinedHash(tree.nodes[index].name, tree.nodes[index].content) }
    pair(&rest) { tree, index in
      let node = tree.nodes[index]
      switch node.kind {
      case .value, .namedRow: return node.name
      case .row: return combinedHash(node.name, node.number)
      case .keyedRow: return combinedHash(node.name, tree.nodes[tree.children(of: index)[0]].content)
      case .item: return nil
      }
    }
    rest.old.removeAll { old.nodes[$0].kind != .item }
    rest.new.removeAll { new.nodes[$0].kind != .item }
    guard !rest.old.isEmpty && !rest.new.isEmpty else { return }
    pairByRareValues(&rest)
    let oldGaps = Self.gaps(among: all.old, in: old) { oldPartners[$0] == 0 ? nil : $0 }
    let newGaps = Self.gaps(among: all.new, in: new) { newPartners[$0] == 0 ? nil : Int(newPartners[$0]) }
    pair(&rest, oldKey: { oldGaps[$0] }, newKey: { newGaps[$0] })
  }

  /// For each child without a partner: its name, and the pair of that name which comes last before it.
  private static func gaps(among children: [Int], in tree: ValueTree, oldNodeOfPair: (Int) -> Int?) -> [Int: Int] {
    var lastPairByName: [Int: Int] = [:]
    var gaps: [Int: Int] = [:]
    for child in children where tree.nodes[child].kind == .item {
      let name = tree.nodes[child].name
      if let pair = oldNodeOfPair(child) {
        lastPairByName[name] = pair
      } else {
        gaps[child] = combinedHash(name, lastPairByName[name] ?? 0)
      }
    }
    return gaps
  }

  /// Pairs elements that share values which no other has, such as an id. The most such values win.
  private mutating func pairByRareValues(_ rest: inout Unpaired) {
    let oldHolders = Self.soleHolders(among: rest.old, in: old)
    let newHolders = Self.soleHolders(among: rest.new, in: new)
    var votes: [[Int]: Int] = [:]
    for (value, holder) in newHolders {
      if let earlier = oldHolders[value] { votes[[earlier, holder], default: 0] += 1 }
    }
    for (pair, _) in votes.sorted(by: { ($1.value, $0.key[0], $0.key[1]) < ($0.value, $1.key[0], $1.key[1]) })
    where oldPartners[pair[0]] == 0 && newPartners[pair[1]] == 0 {
      link(pair[0], pair[1])
    }
    dropPaired(from: &rest)
  }

  private static func soleHolders(among items: [Int], in tree: ValueTree) -> [Int: Int] {
    var holders: [Int: Int] = [:]
    for item in items {
      for child in tree.children(of: item) {
        let value = combinedHash(tree.nodes[item].name, tree.nodes[child].name, tree.nodes[child].content)
        holders[value] = holders[value] == nil ? item : 0
      }
    }
    return holders.filter { $0.value != 0 }
  }

  private mutating func pair(_ rest: inout Unpaired, by key: (ValueTree, Int) -> Int?) {
    pair(&rest, oldKey: { [old] in key(old, $0) }, newKey: { [new] in key(new, $0) })
  }

  /// Pairs the nodes that have the same key, in order.
  private mutating func pair(_ rest: inout Unpaired, oldKey: (Int) -> Int?, newKey: (Int) -> Int?) {
    guard !rest.old.isEmpty && !rest.new.isEmpty else { return }
    // A chain through the positions that have each key.
    var first: [Int: Int] = [:]
    var next = [Int?](repeating: nil, count: rest.old.count)
    for position in rest.old.indices.reversed() {
      if let key = oldKey(rest.old[position]) { next[position] = first.updateValue(position, forKey: key) }
    }
    for node in rest.new {
      guard let key = newKey(node), let position = first[key],
        (old.nodes[rest.old[position]].kind == .value) == (new.nodes[node].kind == .value)
      else { continue }
      first[key] = next[position]
      link(rest.old[position], node)
    }
    dropPaired(from: &rest)
  }

  private mutating func link(_ oldNode: Int, _ newNode: Int) {
    oldPartners[oldNode] = Int32(newNode)
    newPartners[newNode] = Int32(oldNode)
  }

  private func dropPaired(from rest: inout Unpaired) {
    rest.old.removeAll { oldPartners[$0] != 0 }
    rest.new.removeAll { newPartners[$0] != 0 }
  }
}
