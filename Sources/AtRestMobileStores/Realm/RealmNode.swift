import AtRestReading
import AtRestSupport

/// The one building block of a Realm file: an 8-byte header, then integers, cells of one width, or a blob.
struct RealmNode {
  enum Kind: UInt8 {
    case integers, cells, blob
  }

  static let headerSize = 8

  let file: Bytes
  /// Its offset in the file.
  let ref: Int
  let kind: Kind
  let count: Int
  /// In bits for integers, and in bytes for cells.
  let width: Int
  let payload: Bytes
  private let flags: UInt8

  /// Nil if no node fits there.
  init?(in file: Bytes, at ref: Int) {
    guard ref >= RealmCommit.fileHeaderSize, ref & 7 == 0, ref <= file.count - Self.headerSize,
      let kind = Kind(rawValue: file[ref + 4] >> 3 & 3)
    else { return nil }
    (self.file, self.ref, self.kind, flags) = (file, ref, kind, file[ref + 4])
    count = Int(file.bigEndian(UInt32.self, at: ref + 4) & 0xFF_FFFF)
    width = (1 << Int(flags & 7)) >> 1
    let size =
      switch kind {
      case .integers: (count * width + 7) / 8
      case .cells: count * width
      case .blob: count
      }
    payload = file.from(ref + Self.headerSize).upTo(size)
    guard payload.count == size else { return nil }
  }

  var isInner: Bool { flags & 0x80 != 0 }
  var hasRefs: Bool { flags & 0x40 != 0 }
  var hasContextFlag: Bool { flags & 0x20 != 0 }
  /// The offset after its padding.
  var end: Int { ref + Self.headerSize + (payload.count + 7) & ~7 }

  /// An element, or 0 if there is no such element: older files have shorter nodes.
  subscript(index: Int) -> Int {
    guard kind == .integers, index >= 0, index < count else { return 0 }
    switch width {
    case 0: return 0
    case 8: return Int(Int8(bitPattern: payload[index]))
    case 16: return Int(payload.littleEndian(Int16.self, at: index * 2))
    case 32: return Int(payload.littleEndian(Int32.self, at: index * 4))
    case 64: return Int(payload.littleEndian(Int64.self, at: index * 8))
    default: return Int(payload[index * width / 8]) >> (index * width % 8) & (1 << width - 1)
    }
  }

  func unsigned(_ index: Int) -> Int { width == 64 ? self[index] : self[index] & (1 << width - 1) }

  /// The number in a slot that can hold either a number or a ref.
  func tagged(_ index: Int) -> Int? { self[index] & 1 == 1 ? self[index] >> 1 : nil }

  /// The node that a slot refers to, or nil if it holds no ref.
  func optionalChild(_ index: Int) throws -> RealmNode? {
    let target = self[index]
    if target == 0 || target & 1 == 1 { return nil }
    guard hasRefs, let child = RealmNode(in: file, at: target) else { throw damage("refers to no node") }
    return child
  }

  func child(_ index: Int) throws -> RealmNode {
    guard let child = try optionalChild(index) else { throw damage("lacks a part") }
    return child
  }

  @inline(never) func damage(_ fault: String) -> ReadError { .damaged("the node at offset \(ref) \(fault)") }
}

extension RealmNode {
  /// Even with four children to a node, no real tree is this deep.
  static let deepestTree = 24

  /// Goes through the leaves of the B+tree that has this root, in order.
  func forEachLeaf(paying sink: ValueSink, _ body: (RealmNode) throws -> Void) throws {
    guard isInner else { return try body(self) }
    // The first and last elements of an inner node are counts.
    var path = [(node: self, next: 1)]
    while let (node, next) = path.popLast() {
      guard next < node.count - 1 else { continue }
      try sink.budget.spend(visited: 0)
      path.append((node, next + 1))
      let child = try node.child(next)
      if child.isInner {
        guard path.count < Self.deepestTree else { throw damage("is the root of a tree without end") }
        path.append((child, 1))
      } else {
        try body(child)
      }
    }
  }
}
