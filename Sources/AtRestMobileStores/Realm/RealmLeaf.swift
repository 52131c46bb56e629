import AtRestSupport

/// One stored value.
enum RealmCell {
  /// Null, empty, or of a type that is not read.
  case nothing
  case text(Bytes)
  case data(Bytes)
  /// A value too large for one node, as a node of refs to its pieces.
  case pieces(RealmNode, isText: Bool)
  case integer(Int)
  case float(Float)
  case double(Double)
  /// An ObjectId of 12 bytes or a UUID of 16.
  case identifier(Bytes)
  case list(RealmNode, of: RealmType, isNullable: Bool)
  case dictionary(RealmNode)

  /// The content of a string or a binary.
  var bytes: Bytes {
    switch self {
    case .text(let bytes), .data(let bytes): bytes
    default: .empty
    }
  }
}

/// A run of values of one type. Leaves of one column can differ in layout, by the size of what they hold.
struct RealmLeaf {
  private enum Layout {
    case integers
    /// The first element is the number that stands for null.
    case nullableIntegers
    case floats, doubles
    /// Blocks of a byte of null flags and eight values.
    case identifiers(size: Int)
    case shortStrings
    case joined(ends: RealmNode, blob: Bytes, isText: Bool)
    case separate(isText: Bool)
    case enumerated([RealmCell])
    case mixed(descriptors: RealmNode)
    case lists(of: RealmType, isNullable: Bool)
    case dictionaries
  }

  let node: RealmNode
  let count: Int
  private let layout: Layout

  init(
    _ node: RealmNode, of type: RealmType, shape: RealmColumn.Shape = .single, isNullable: Bool = false,
    enumeration: [RealmCell]? = nil
  ) throws {
    self.node = node
    let isPlainIntegers = node.kind == .integers && !node.hasRefs
    switch (shape, type) {
    case (.list, _): (layout, count) = (.lists(of: type, isNullable: isNullable), node.count)
    case (.dictionary, _): (layout, count) = (.dictionaries, node.count)
    case (_, .integer) where node.kind == .integers:
      (layout, count) = isNullable ? (.nullableIntegers, max(0, node.count - 1)) : (.integers, node.count)
    case (_, .float) where node.kind == .cells: (layout, count) = (.floats, node.count)
    case (_, .double) where node.kind == .cells: (layout, count) = (.doubles, node.count)
    case (_, .objectID), (_, .uuid):
      let size = type == .uuid ? 16 : 12
      let blocks = (node.payload.count + 8 * size) / (8 * size + 1)
      (layout, count) = (.identifiers(size: size), (node.payload.count - blocks) / size)
    case (_, .mixed):
      let descriptors = try node.child(0)
      (layout, count) = (.mixed(descriptors: descriptors), descriptors.count)
    case (_, .string) where node.kind == .cells: (layout, count) = (.shortStrings, node.count)
    case (_, .string) where isPlainIntegers, (_, .enumeratedString) where isPlainIntegers:
      (layout, count) = (.enumerated(enumeration ?? []), node.count)
    case (_, .string) where node.hasContextFlag, (_, .binary) where node.hasContextFlag:
      (layout, count) = (.separate(isText: type == .string), node.count)
    case (_, .string), (_, .binary):
      let ends = try node.child(0)
      (layout, count) = (.joined(ends: ends, blob: try node.child(1).payload, isText: type == .string), ends.count)
    default: throw node.damage("does not fit its property's type")
    }
  }

  /// Whether it holds only zeros or nulls. Those take no room, so going through them could outrun the budget.
  var isBlank: Bool {
    switch layout {
    case .enumerated: false
    case .mixed(let descriptors): descriptors.payload.isEmpty
    case .joined(_, let blob, _): blob.isEmpty
    default: node.payload.isEmpty
    }
  }

  func cell(_ index: Int) throws -> RealmCell {
    guard index >= 0, index < count else { throw node.damage("has too few values") }
    switch layout {
    case .integers:
      return .integer(node[index])
    case .nullableIntegers:
      return node[index + 1] == node[0] ? .nothing : .integer(node[index + 1])
    case .floats:
      let number = Float(bitPattern: node.payload.littleEndian(UInt32.self, at: 4 * index))
      return number.isNaN ? .nothing : .float(number)
    case .doubles:
      let number = Double(bitPattern: node.payload.littleEndian(UInt64.self, at: 8 * index))
      return number.isNaN ? .nothing : .double(number)
    case .identifiers(let size):
      let block = node.payload.from(index / 8 * (8 * size + 1))
      return block[0] >> (index % 8) & 1 == 1 ? .nothing : .identifier(block.from(1 + index % 8 * size).upTo(size))
    case .shortStrings:
      let cell = node.payload.from(index * node.width).upTo(node.width)
      let padding = Int(cell[node.width - 1])
      guard padding <= node.width else { throw node.damage("holds a string of a wrong length") }
      return Self.cell(cell.upTo(node.width - padding), isText: true)
    case .joined(let ends, let blob, let isText):
      let (start, end) = (ends[index - 1], ends[index])
      guard start >= 0, start <= end, end <= blob.count else { throw node.damage("holds a value of a wrong length") }
      return Self.cell(blob.slice(start, end), isText: isText)
    case .separate(let isText):
      guard let item = try node.optionalChild(index) else { return .nothing }
      if item.hasContextFlag { return .pieces(item, isText: isText) }
      guard item.kind == .blob else { throw item.damage("is no blob") }
      return Self.cell(item.payload, isText: isText)
    case .enumerated(let strings):
      guard strings.indices.contains(node[index]) else { throw node.damage("names a string that is not there") }
      return strings[node[index]]
    case .mixed(let descriptors):
      return try mixedCell(descriptors[index])
    case .lists(let type, let isNullable):
      return try node.optionalChild(index).map { .list($0, of: type, isNullable: isNullable) } ?? .nothing
    case .dictionaries:
      return try node.optionalChild(index).map { .dictionary($0) } ?? .nothing
    }
  }

  /// A stored string ends with a terminator.
  private static func cell(_ stored: Bytes, isText: Bool) -> RealmCell {
    let content = isText ? stored.upTo(stored.count - 1) : stored
    return content.isEmpty ? .nothing : isText ? .text(content) : .data(content)
  }

  /// A descriptor holds a type, the slot of the node that has the value, and an index into that node.
  private func mixedCell(_ descriptor: Int) throws -> RealmCell {
    if descriptor == 0 { return .nothing }
    let (code, isInline, index) = (descriptor & 31 - 1, descriptor & 0xE0 == 0, descriptor >> 8)
    func number() throws -> Int { try node.child(1)[index] }
    func string() throws -> RealmCell { try RealmLeaf(node.child(3), of: .string).cell(index) }
    func collection() throws -> RealmNode? { try node.child(4).optionalChild(index) }

    switch (RealmType(rawValue: code), code) {
    case (.integer, _): return .integer(isInline ? index : try number())
    case (.float, _): return .float(Float(bitPattern: UInt32(truncatingIfNeeded: try number())))
    case (.double, _): return .double(Double(bitPattern: UInt64(truncatingIfNeeded: try number())))
    case (.string, _): return try string()
    case (.binary, _):
      let stored = try string()
      return stored.bytes.isEmpty ? stored : .data(stored.bytes)
    case (.objectID, _), (.uuid, _): return .identifier(try string().bytes.upTo(16))
    case (.some, _): return .nothing
    case (nil, 19), (nil, 20): return try collection().map { .list($0, of: .mixed, isNullable: true) } ?? .nothing
    case (nil, 21): return try collection().map { .dictionary($0) } ?? .nothing
    case (nil, _): throw node.damage("holds a value of no known type")
    }
  }
}
