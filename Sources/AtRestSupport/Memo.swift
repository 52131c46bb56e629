/// Recent results of a pure function of a text, in bounded memory.
@usableFromInline package struct Memo<Value> {
  /// `String` takes two spellings of an accent for equal, and then the first to come would decide for both.
  @usableFromInline struct Key: Hashable, Sendable {
    let text: String

    @usableFromInline init(_ text: String) {
      self.text = text
    }

    @usableFromInline static func == (left: Key, right: Key) -> Bool {
      left.text.withBytes { bytes in right.text.withBytes { $0 == bytes } }
    }

    @usableFromInline func hash(into hasher: inout Hasher) { text.withBytes { $0.hash(into: &hasher) } }
  }

  @usableFromInline var values: [Key: Value] = [:]

  package init() {}

  @inlinable package mutating func value(for text: String, make: () -> Value) -> Value {
    if let known = values[Key(text)] { return known }
    if values.count >= 4096 { values.removeAll(keepingCapacity: true) }
    let value = make()
    values[Key(text)] = value
    return value
  }
}

extension Memo: Sendable where Value: Sendable {}
