/// Recent results of a pure function, in bounded memory.
package struct Memo<Key: Hashable, Value> {
  private var values: [Key: Value] = [:]

  package init() {}

  package mutating func value(for key: Key, make: () -> Value) -> Value {
    if let known = values[key] { return known }
    if values.count >= 4096 { values.removeAll(keepingCapacity: true) }
    let value = make()
    values[key] = value
    return value
  }
}
