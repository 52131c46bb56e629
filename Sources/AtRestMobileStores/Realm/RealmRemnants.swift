import AtRestReading
import AtRestSupport

/// What earlier commits left behind. A commit writes new nodes, so the old ones stay until their space is used again.
struct RealmRemnants {
  /// What all but the oldest writers put before a node's flags. Without a ref to a node, nothing else marks it.
  private static let nodeMark: UInt32 = 0x4141_4141

  private let commit: RealmCommit
  private let free: RealmFreeSpace
  private let sink: ValueSink
  /// Every commit copies the neighbours of what it changes, so most values are left behind many times.
  private var seen: Set<Bytes> = []
  /// Where the values end in each blob that holds several, by the blob's ref.
  private var endsByBlob: [Int: RealmNode] = [:]

  private var file: Bytes { commit.top.file }

  init(of commit: RealmCommit, with sink: ValueSink) throws {
    (self.commit, self.sink, free) = (commit, sink, try commit.freeSpace())
  }

  mutating func read() throws {
    let sink = sink
    try sink.within(.deleted) {
      if let previous = commit.previous, free.contains(previous.top.ref) {
        let walker = RealmWalker(previous, onlyIn: free, with: sink)
        try walker.tolerating(walker.read)
        seen = walker.namedRemnants
      }
      try sink.at(.part("realm", Bytes("free space"))) {
        for block in free.blocks { try findJoinedLeaves(in: block) }
        for block in free.blocks { try readLeaves(in: block) }
      }
      try sink.at(.part("realm", Bytes("history"))) { try sink.tolerating { try readHistory() } }
    }
  }

  /// The first marked node that starts at or after `start` and lies wholly in the block.
  private func node(in block: Range<Int>, from start: Int) -> RealmNode? {
    for ref in stride(from: (start + 7) & ~7, to: block.upperBound, by: 8)
    where file.littleEndian(UInt32.self, at: ref) == Self.nodeMark {
      if let node = RealmNode(in: file, at: ref), node.end <= block.upperBound { return node }
    }
    return nil
  }

  private mutating func findJoinedLeaves(in block: Range<Int>) throws {
    var position = block.lowerBound
    while let node = node(in: block, from: position) {
      position = node.ref + RealmNode.headerSize
      guard node.hasRefs, !node.hasContextFlag, node.count == 2 || node.count == 3,
        let ends = RealmNode(in: file, at: node[0]), let blob = RealmNode(in: file, at: node[1]),
        blob.kind == .blob, blob.count > 0, ends[ends.count - 1] == blob.count
      else { continue }
      try sink.budget.spend(visited: ends.count)
      if (0..<ends.count).allSatisfy({ ends[$0 - 1] <= ends[$0] }) { endsByBlob[blob.ref] = ends }
    }
  }

  private mutating func readLeaves(in block: Range<Int>) throws {
    var (position, covered) = (block.lowerBound, block.lowerBound)
    while let node = node(in: block, from: position) {
      position = node.ref + RealmNode.headerSize
      guard !node.hasRefs, try node.kind == .blob || holdsShortStrings(node) else { continue }
      try readUnstructured(covered..<node.ref)
      try node.kind == .blob ? readBlob(node) : readShortStrings(node)
      (position, covered) = (node.end, node.end)
    }
    try readUnstructured(covered..<block.upperBound)
  }

  /// Floats and identifiers are in cells too, but are not padded as strings are.
  private func holdsShortStrings(_ node: RealmNode) throws -> Bool {
    guard node.kind == .cells, node.width >= 2 else { return false }
    for start in stride(from: 0, to: node.payload.count, by: node.width) {
      try sink.budget.spend(visited: 0)
      let cell = node.payload.from(start).upTo(node.width - 1)
      let length = cell.count - Int(node.payload[start + cell.count])
      guard length >= -1, cell.skip(from: length, while: { $0 == 0 }) == cell.count,
        length <= 0 || cell.upTo(length).looksLikeText
      else { return false }
    }
    return true
  }

  private mutating func readShortStrings(_ node: RealmNode) throws {
    let leaf = try RealmLeaf(node, of: .string)
    for index in 0..<leaf.count { try readValue(leaf.cell(index).bytes) }
  }

  private mutating func readBlob(_ node: RealmNode) throws {
    let blob = node.payload
    if let ends = endsByBlob[node.ref] {
      for index in 0..<ends.count { try readValue(blob.slice(ends[index - 1], ends[index])) }
    } else if let strings = Self.terminatedStrings(in: blob) {
      for string in strings { try readValue(string) }
    } else {
      try readValue(blob)
    }
  }

  /// The strings in a blob whose offsets are lost, or nil if it holds anything else.
  private static func terminatedStrings(in blob: Bytes) -> [Bytes]? {
    var (strings, start) = ([Bytes](), 0)
    while let end = blob.firstIndex(of: 0, from: start) {
      let string = blob.slice(start, end)
      // Single letters between zeros are UTF-16, and a leaf has at most 1,000 values.
      guard string.count != 1, string.isEmpty || string.looksLikeText, strings.count < 1000 else { return nil }
      strings.append(string)
      start = end + 1
    }
    return start == blob.count ? strings : nil
  }

  /// Nothing says any more whether it was a string, which has a terminator, or a binary.
  private mutating func readValue(_ stored: Bytes) throws {
    let unterminated = stored.upTo(stored.count - 1)
    let isString = stored[stored.count - 1] == 0 && (unterminated.isEmpty || unterminated.looksLikeText)
    let value = isString ? unterminated : stored
    guard !value.isEmpty, !seen.contains(stored), seen.insert(value).inserted else { return }
    try sink.data(value)
  }

  private func readUnstructured(_ range: Range<Int>) throws {
    let bytes = file.slice(range.lowerBound, range.upperBound)
    let start = bytes.skip(from: 0) { $0 == 0 }
    guard start < bytes.count else { return }
    let value = Value(bytes.from(start), .bytes, origin: Value.Origin(offset: range.lowerBound + start))
    // Mostly the nodes that held a tree together, which are not worth showing as a value.
    try sink.visit(value) { try Carver(sink: sink).read(value) }
  }

  /// The logs of recent changes, which a synchronised Realm keeps with their values.
  private func readHistory() throws {
    try commit.forEachHistoryNode(paying: sink) { node in
      guard node.kind == .blob else { return }
      try readUnstructured(node.ref + RealmNode.headerSize..<node.ref + RealmNode.headerSize + node.count)
    }
  }
}
