import AtRestReading
import AtRestSupport

/// The type of a property, or of the elements of a collection.
enum RealmType: Int {
  case integer = 0
  case bool, string, enumeratedString, binary, subtable, mixed, oldDate, timestamp, float, double, decimal
  case link, linkList, backlink, objectID, typedLink, uuid

  var isNumber: Bool { self == .integer || self == .float || self == .double }

  /// Whether its values are handed over. Flags, dates, decimals and links are not.
  var isRead: Bool {
    switch self {
    case .bool, .oldDate, .timestamp, .decimal, .link, .linkList, .backlink, .typedLink: false
    default: true
    }
  }
}

/// A property, as its table's spec node describes it.
struct RealmColumn {
  enum Shape {
    /// A set is stored as a list is.
    case single, list, dictionary
  }

  private enum Slot {
    static let types = 0, names = 1, attributes = 2, subspecs = 3, enumerations = 4, keys = 5
  }

  let name: Bytes
  /// Nil if it is not known.
  let type: RealmType?
  let shape: Shape
  let isNullable: Bool
  /// Identifies it in a table of clusters.
  let key: Int
  /// Where its values are: in each cluster, or in an older table's node of columns.
  let slot: Int

  private let spec: RealmNode
  private let enumerationIndex: Int
  private let subspecIndex: Int

  static func all(in spec: RealmNode, of commit: RealmCommit, paying sink: ValueSink) throws -> [RealmColumn] {
    let (types, attributes) = (try spec.child(Slot.types), try spec.child(Slot.attributes))
    let names = try RealmLeaf(spec.child(Slot.names), of: .string)
    let keys = commit.usesClusters ? try spec.child(Slot.keys) : nil
    guard names.count <= min(types.count, keys?.count ?? .max, 1 << 16) else { throw spec.damage("is no schema") }
    var (nextSlot, enumerations, subspecs) = (0, 0, 0)
    // Backlinks come last and have no names.
    return try (0..<names.count).map { position in
      try sink.budget.spend(visited: 0)
      let (type, flags, key) = (RealmType(rawValue: types[position] & 0xFFFF), attributes[position], keys?[position])
      defer {
        // An older table keeps a column's search index right after it.
        nextSlot += 1 + flags & 1
        if type == .enumeratedString { enumerations += 1 }
        if type == .subtable || type == .link || type == .linkList { subspecs += 1 }
        if type == .backlink { subspecs += 2 }
      }
      return RealmColumn(
        name: try names.cell(position).bytes, type: type,
        shape: key == nil ? .single : flags & 64 != 0 ? .dictionary : flags & (32 | 128) != 0 ? .list : .single,
        isNullable: flags & 16 != 0, key: key ?? 0, slot: key.map { $0 & 0xFFFF + 1 } ?? nextSlot, spec: spec,
        enumerationIndex: key == nil ? enumerations : position, subspecIndex: subspecs)
    }
  }

  /// The root of the distinct strings, if the column stores indexes into them.
  func enumeration() throws -> RealmNode? { try spec.optionalChild(Slot.enumerations)?.optionalChild(enumerationIndex) }

  /// The spec that all the subtables of the column share.
  func subspec() throws -> RealmNode { try spec.child(Slot.subspecs).child(subspecIndex) }

  func knownType() throws -> RealmType {
    guard let type else { throw ReadError(.unsupported, "a property has a type that is not known") }
    return type
  }
}
