import AtRestReading
import AtRestSupport

/// Hands over a Fleece value. Parts of it can be shared many times over, and each visit is paid for.
struct FleeceWalker {
  private enum Key: Hashable {
    case named(Bytes)
    /// A shared key whose name is lost.
    case numbered(Int)
  }

  /// Its value is a dictionary whose entries this one inherits.
  private static let parentKey = -2048

  let sharedKeys: SharedKeys
  let sink: ValueSink

  func walk(_ value: Fleece?) throws {
    guard let value else { return sink.report(.damaged("Fleece: a value is kept outside its document")) }
    switch value.kind {
    case .integer: if sink.wants.numbers { try sink.integer(value.integer()) }
    case .real: try sink.real(value.real())
    case .special: break
    case .string: try sink.text(value.bytes())
    case .data: try sink.data(value.bytes())
    case .dictionary: try walk(dictionary: value)
    case .array:
      let slots = try value.slots()
      for index in 0..<slots.count {
        try sink.at(.index(Step.couchbase, index)) { try walk(slots.value(at: index)) }
      }
    }
  }

  private func walk(dictionary: Fleece) throws {
    var next: Fleece? = dictionary
    var overridden: Set<Key> = []
    while let slots = try next?.slots() {
      next = nil
      try sink.budget.spend(visited: slots.count)
      for index in stride(from: 0, to: slots.count, by: 2) {
        let (key, value) = (try key(slots.value(at: index)), try slots.value(at: index + 1))
        // Keys are sorted, so the parent is known before any entry that could override one of its own.
        if index == 0, key == .numbered(Self.parentKey), value?.kind == .dictionary {
          next = value
        } else if overridden.contains(key) {
          try sink.within(.deleted) { try walk(value, at: key) }
        } else {
          if next != nil { overridden.insert(key) }
          try walk(value, at: key)
        }
      }
    }
  }

  private func walk(_ value: Fleece?, at key: Key) throws {
    switch key {
    case .named(let name): try sink.entry(.key(Step.couchbase, name)) { try walk(value) }
    case .numbered(let number): try sink.at(.position(Step.couchbase, "key", number)) { try walk(value) }
    }
  }

  private func key(_ key: Fleece?) throws -> Key {
    if let number = key?.shortInteger { return sharedKeys[number].map(Key.named) ?? .numbered(number) }
    guard let key, key.kind == .string else { throw ReadError.damaged("a key is neither a string nor a number") }
    return .named(try key.bytes())
  }
}

/// The property names that all the documents of a database refer to by number.
final class SharedKeys {
  private static let most = 2048

  private let storage: ByteBuffer
  private var names: [Bytes?] = []

  /// Takes a Fleece array of strings. A name that cannot be read is left out, since its values can still be.
  init(_ bytes: Bytes = .empty) {
    storage = ByteBuffer(bytes)
    guard let root = Fleece(root: storage.bytes), root.kind == .array, let slots = try? root.slots() else { return }
    names = (0..<min(slots.count, Self.most)).map { index in
      guard let name = try? slots.value(at: index), name.kind == .string else { return nil }
      return try? name.bytes()
    }
  }

  subscript(number: Int) -> Bytes? { names.indices.contains(number) ? names[number] : nil }
}

extension Step {
  static var couchbase: StaticString { "couchbase" }
}
