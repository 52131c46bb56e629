import AtRestReading
import AtRestSupport
import Foundation

/// Hands over the values of a binary property list, in time that is linear however its objects are shared.
struct PlistWalker {
  typealias Node = BinaryPlist.Node

  /// The entries of a dictionary, which an archive keeps in two arrays.
  struct Members {
    let keys: Node
    let values: Node

    func value(at position: Int) -> Node {
      values.kind == .dictionary ? values.value(at: position) : values.child(position)
    }
  }

  /// A container below this is put off and walked from the top, so that a long chain needs no long trail.
  private static let deepest = 64
  /// A string or data up to this size is handed over at every place that refers to it.
  private static let longestRepeated = 1024

  unowned(unsafe) let sink: ValueSink
  private let sieve: Sieve?
  /// A byte for each object, set once it has been handed over.
  private let seen: MutableBytes
  /// What may still be spent on handing over shared values again.
  private var repeatAllowance: Int
  private var depth = 0
  private var deferred: [Node] = []
  private var hasMetArchive = false
  /// The archive that UIDs refer to.
  private(set) var archive: KeyedArchive?

  static func run(on plist: BinaryPlist, with sink: ValueSink, _ body: (inout PlistWalker) throws -> Void) throws {
    try sink.budget.spend(visited: plist.objectCount)
    try sink.memory.withBuffer { seen in
      seen.append(atMost: plist.objectCount) { room in
        room.fill(with: 0)
        return room.count
      }
      var walker = PlistWalker(
        sink: sink, sieve: sink.sieve(over: plist.body), seen: seen.mutableBytes,
        repeatAllowance: 8 * plist.size + 65536)
      try body(&walker)
      try walker.walkDeferred()
    }
  }

  /// Walks the root, and then whatever damage has cut off from it.
  static func walkDocument(_ plist: BinaryPlist, with sink: ValueSink) throws {
    try run(on: plist, with: sink) { walker in
      if let archive = KeyedArchive(plist.root) { return try walker.walk(archive, in: plist.root) }
      try walker.walk(plist.root)
      // An archive further in leaves its class descriptions unseen, though nothing is wrong.
      guard !walker.hasMetArchive else { return }
      try walker.walkUnreferenced(count: plist.objectCount, of: plist) { $0 }
    }
  }

  /// Marks a node as handed over, and returns whether this is the first time.
  @discardableResult func claim(_ node: Node) -> Bool {
    defer { seen[node.index] = 1 }
    return seen[node.index] == 0
  }

  mutating func walk(_ node: Node) throws {
    guard let archive, let uid = node.uid else { return try walkResolved(node) }
    guard uid >= 0, uid < archive.objects.count else {
      return sink.report(.damaged("keyed archive: a reference leads to no object"))
    }
    if let object = archive.resolve(node) { try walkResolved(object) }
  }

  private mutating func walkResolved(_ node: Node) throws {
    let isNew = claim(node)
    switch node.kind {
    case .array, .set, .dictionary:
      guard isNew else { return }
      if depth < Self.deepest { try walkContainer(node) } else { deferred.append(node) }
    case .string:
      guard isNew || affordsRepeating(node) else { return }
      try node.isWide ? sink.text(node.payload, encoding: .utf16BigEndian) : sink.text(node.payload)
    case .data:
      if isNew || affordsRepeating(node) { try sink.data(node.payload) }
    case .integer, .real:
      if sink.wants.numbers { try handOverNumber(node) }
    case .bool, .date, .uid, .null:
      if sink.wants.leaves { try describe(node) }
    case .invalid:
      sink.report(.damaged("property list: an object is invalid or lies outside the file"))
    }
  }

  private mutating func affordsRepeating(_ node: Node) -> Bool {
    guard node.payload.count <= min(Self.longestRepeated, repeatAllowance) else { return false }
    repeatAllowance -= node.payload.count
    return true
  }

  /// Does what `walk` would, if that comes to nothing, and returns whether it did.
  private mutating func passOver(_ value: Node, under name: Sieve.Name, by sieve: Sieve, _ sink: ValueSink) throws
    -> Bool
  {
    guard let node = archive == nil ? value : archive?.resolve(value) else { return false }
    switch node.kind {
    case .string:
      let isHandedOver = seen[node.index] == 0 || node.payload.count <= min(Self.longestRepeated, repeatAllowance)
      guard isHandedOver, !node.isWide, sieve.drops(text: node.payload, under: name, sink) else { return false }
      _ = claim(node) || affordsRepeating(node)
    case .integer, .real, .bool, .date:
      guard !sink.wants.numbers || sieve.dropsNumber(under: name) else { return false }
      claim(node)
    default:
      return false
    }
    try sink.budget.spend(visited: node.payload.count)
    return true
  }

  private func handOverNumber(_ node: Node) throws {
    if let integer = node.integer { return try sink.integer(integer) }
    if let integer = node.wideInteger { return try sink.integer(integer) }
    if let real = node.real { try sink.real(real) }
  }

  /// Writes out what can hold no secret, for a listing of the file.
  private func describe(_ node: Node) throws {
    let date = node.date.flatMap { abs($0) < 1e11 ? Date(timeIntervalSinceReferenceDate: $0).ISO8601Format() : nil }
    let text = date ?? node.bool?.description ?? node.uid.map { "UID \($0)" }
    try text?.withBytes { try sink.visit(Value($0, .number)) }
  }

  // MARK: Containers

  private mutating func walkContainer(_ node: Node) throws {
    depth += 1
    defer { depth -= 1 }
    guard node.kind == .dictionary else { return try walkElements(of: node) }
    if let archive { return try walkObject(node, in: archive) }
    if node.count >= 2, node.child(0).narrowText[0] == "$", let archive = KeyedArchive(node) {
      return try walk(archive, in: node)
    }
    for position in 0..<node.count {
      try walkEntry(
        node.child(position), node.value(at: position), position: position, among: Members(keys: node, values: node))
    }
  }

  mutating func walkElements(of node: Node) throws {
    try walkAsWords(node)
    let name = sieve?.nameOfElements(sink)
    for position in 0..<node.count {
      let element = node.child(position)
      if let sieve, let name, try passOver(element, under: name, by: sieve, sink) { continue }
      try walkElement(element, position: position)
    }
  }

  func walkAsWords(_ list: Node) throws {
    guard WordList.counts.contains(list.count), WordList.isWord(text(of: list.child(0))) else { return }
    var positions = (0..<list.count).makeIterator()
    try WordList.read(with: sink) { positions.next().map { text(of: list.child($0)) } }
  }

  /// Empty for anything but a string that needs no transcoding, or a flag.
  private func text(of node: Node) -> Bytes {
    let node = archive?.resolve(node) ?? node
    return node.bool.map { Bytes($0 ? "true" : "false") } ?? node.narrowText
  }

  private func siblings(in members: Members) -> Siblings {
    var siblings = Siblings()
    guard members.values.count <= Siblings.mostMembers else { return siblings }
    for position in 0..<min(members.keys.count, members.values.count) {
      siblings.add(text(of: members.keys.child(position)), text(of: members.value(at: position)))
    }
    return siblings
  }

  mutating func walkElement(_ node: Node, position: Int) throws {
    try sink.at(.index(format, position)) { try walk(node) }
  }

  mutating func walkEntry(
    _ key: Node, _ value: Node, position: Int, owner: Bytes = .empty, among members: Members? = nil
  ) throws {
    guard key.kind == .string else {
      // An archived dictionary may have numbers or objects as keys.
      return try sink.at(.index(format, position)) {
        try sink.at(.position(format, "key")) { try walk(key) }
        try walk(value)
      }
    }
    let isHandedOver = claim(key) || affordsRepeating(key)
    let stored = isHandedOver ? key.payload : key.payload.upTo(128)
    if let sieve, !key.isWide, case let name = sieve.name(stored, sink), sieve.drops(key: stored, as: name, sink),
      try passOver(value, under: name, by: sieve, sink)
    {
      return
    }
    if Siblings.mayExplain(stored), let members {
      return try siblings(in: members).entry(.key(format, stored, owner: owner), with: sink) { _ in try walk(value) }
    }
    guard key.isWide else { return try walk(value, at: .key(format, stored, owner: owner), withName: isHandedOver) }
    try sink.memory.withBuffer { name in
      ForeignEncoding.utf16BigEndian.transcode(stored, into: name)
      try walk(value, at: .key(format, name.bytes, owner: owner), withName: isHandedOver)
    }
  }

  private mutating func walk(_ value: Node, at step: Step, withName: Bool) throws {
    if withName { try sink.entry(step) { try walk(value) } } else { try sink.at(step) { try walk(value) } }
  }

  private var format: StaticString { archive == nil ? "plist" : "keyed-archive" }

  // MARK: What the trail does not lead to

  private mutating func walkDeferred() throws {
    while let node = deferred.popLast() {
      try sink.at(.position(format, "deeply nested object")) { try walkContainer(node) }
    }
  }

  /// Walks those of some objects that have not been seen. Containers go first, since they name the others.
  private mutating func walkUnreferenced(count: Int, of plist: BinaryPlist, index: (Int) -> Int) throws {
    try walkDeferred()
    try sink.budget.spend(visited: count)
    var (pass, hasScalarsLeft) = (0, false)
    repeat {
      for position in 0..<count where seen[index(position)] == 0 {
        let node = plist.node(index(position))
        guard node.isContainer || pass == 1 else {
          hasScalarsLeft = hasScalarsLeft || !isArchivedNil(node, position: position)
          continue
        }
        guard !isArchivedNil(node, position: position), !isClassDescription(node) else { continue }
        try sink.at(.position(format, "unreferenced object")) { try walkResolved(node) }
        try walkDeferred()
      }
      pass += 1
    } while pass == 1 && hasScalarsLeft
  }

  private func isArchivedNil(_ node: Node, position: Int) -> Bool {
    archive != nil && position == 0 && node.narrowText.equals("$null")
  }

  private func isClassDescription(_ node: Node) -> Bool {
    archive != nil && node.count <= 3 && node["$classname"] != nil
  }

  /// Walks an archive with a depth and a list of deferred objects of its own, as those need it to resolve UIDs.
  private mutating func walk(_ archive: KeyedArchive, in envelope: Node) throws {
    hasMetArchive = true
    var inner = PlistWalker(sink: sink, sieve: sieve, seen: seen, repeatAllowance: repeatAllowance, archive: archive)
    defer { repeatAllowance = inner.repeatAllowance }
    try inner.walkTop(of: archive, in: envelope)
    let objects = archive.objects
    guard claim(objects) else { return try inner.walkDeferred() }
    try inner.walkUnreferenced(count: objects.count, of: objects.plist, index: objects.reference)
  }
}
