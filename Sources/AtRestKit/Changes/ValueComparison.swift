import AtRestReading
import AtRestSupport

/// Compares two versions of one file, value by value. Each is read twice: for its hashes, and for the values that
/// turned out to differ. So only hashes, and the old text of changed values, are ever held.
final class ValueComparison {
  /// A value this long is known among deleted data by itself. A shorter one needs its name too.
  private static let shortestTelling = 8

  /// Whether some value was added, removed or changed.
  private(set) var hasChanges = false
  /// Whether some value seemed to be, where the other copy could not be read.
  private(set) var hasDoubts = false
  private(set) var isTooLarge = false
  private let old: ComparedFile
  private let new: ComparedFile
  private var remnants: Set<Int> = []
  private var oldValues: [Int32: (text: String, isRecoverable: Bool)] = [:]

  init(_ old: ComparedFile, _ new: ComparedFile) {
    self.old = old
    self.new = new
  }

  func run(listingUnchanged: Bool, _ receive: @escaping (Change) -> Void) {
    guard let fates = match() else { return }
    if fates.old.contains(where: { $0 != .same }) {
      forEachValue(of: old, fates.old) { [self] leaf, fate in
        if case .changed(let node) = fate { oldValues[node] = (leaf.text, isRecoverable(leaf)) }
        guard fate == .alone, isCertain(leaf, absentFrom: new) else { return }
        var change = Change(.removed, leaf)
        change.isRecoverable = isRecoverable(leaf)
        receive(change)
      }
    }
    guard listingUnchanged || fates.new.contains(where: { $0 != .same }) else { return }
    forEachValue(of: new, fates.new) { [self] leaf, fate in
      switch fate {
      case .same:
        if listingUnchanged && !leaf.isSchema { receive(Change(.unchanged, leaf)) }
      case .alone:
        if isCertain(leaf, absentFrom: old) { receive(Change(.added, leaf)) }
      case .changed(let node):
        var change = Change(.changed, leaf)
        let before = oldValues.removeValue(forKey: node)
        change.before = before?.text
        change.isRecoverable = before?.isRecoverable ?? false
        hasChanges = true
        receive(change)
      }
    }
  }

  /// Whether the later copy has deleted text that the earlier has nowhere, and that is not live either.
  func hasNewRemnants() -> Bool {
    guard !remnants.isEmpty else { return false }
    var known: Set<Int> = []
    old.read { known.insert($0.value.bytes.hashValue) }
    var deleted: Set<Int> = []
    new.read { leaf in
      let bytes = leaf.value.bytes
      if !leaf.isDeleted {
        known.insert(bytes.hashValue)
      } else if leaf.value.isText && bytes.count >= Self.shortestTelling && !leaf.isSchema {
        deleted.insert(bytes.hashValue)
      }
    }
    return !deleted.isSubset(of: known)
  }

  private func match() -> (old: [TreeMatching.Fate], new: [TreeMatching.Fate])? {
    let oldTree = old.unlocking { tree(of: old) }
    let newTree = new.unlocking { tree(of: new) }
    isTooLarge = oldTree.isFull || newTree.isFull
    return isTooLarge ? nil : TreeMatching(oldTree, newTree).fates
  }

  private func tree(of file: ComparedFile) -> ValueTree {
    var tree = ValueTree()
    file.read { [self] leaf in
      if !leaf.isDeleted {
        tree.add(leaf)
      } else if file === new && remnants.count < ValueTree.mostNodes {
        remnants.insert(Self.hashAsRemnant(of: leaf))
      }
    }
    tree.finish()
    return tree
  }

  private func forEachValue(
    of file: ComparedFile, _ fates: [TreeMatching.Fate], _ body: @escaping (Leaf, TreeMatching.Fate) -> Void
  ) {
    var rest = fates[...]
    file.read { leaf in
      if !leaf.isDeleted, let fate = rest.popFirst() { body(leaf, fate) }
    }
  }

  private func isCertain(_ leaf: Leaf, absentFrom other: ComparedFile) -> Bool {
    // Text that was salvaged from a damaged file is no new value.
    let isSalvaged = leaf.trail.first?.format == "binary" && (old.mayHide([]) || new.mayHide([]))
    let isCertain = !isSalvaged && !other.mayHide(leaf.trail)
    if isCertain { hasChanges = true } else { hasDoubts = true }
    return isCertain
  }

  private func isRecoverable(_ leaf: Leaf) -> Bool { remnants.contains(Self.hashAsRemnant(of: leaf)) }

  private static func hashAsRemnant(of leaf: Leaf) -> Int {
    let bytes = leaf.value.bytes
    guard bytes.count < shortestTelling, let key = leaf.trail.last(where: { $0.role == .key }) else {
      return bytes.hashValue
    }
    return combinedHash(bytes.hashValue, key.owner.hashValue, key.name.hashValue)
  }
}

extension Change {
  init(_ kind: Kind, _ leaf: Leaf) {
    let location = leaf.comparedTrail.location
    self.init(kind: kind, location: location.isEmpty ? "content" : location, value: leaf.text)
  }
}
