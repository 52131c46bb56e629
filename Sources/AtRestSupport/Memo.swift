/// Recent results of a pure function, in bounded memory.
@usableFromInline package struct Memo<Key: Hashable, Value> {
  @usableFromInline var values: [Key: Value] = [:]

  package init() {}

  @inlinable package mutating func value(for key: Key, make: () -> Value) -> Value {
    if let known = values[key] { return known }
    if values.count >= 4096 { values.removeAll(keepingCapacity: true) }
    let value = make()
    values[key] = value
    return value
  }
}

extension Memo: Sendable where Key: Sendable, Value: Sendable {}
