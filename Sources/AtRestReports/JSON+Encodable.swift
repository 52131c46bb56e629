import AtRestFindings
import AtRestModel

// `JSONEncoder` would lose the order of the names and drop those without a value, and reports promise both.

extension Report: JSONWritable {}
extension Finding: JSONWritable {}
extension ContainerSummary: JSONWritable {}
extension BackupExposure: JSONWritable {}
extension ProtectionExposure: JSONWritable {}

extension JSONWritable where Self: Encodable {
  package var json: JSON { .encodable(self) }
}

/// Takes what the compiler's own `Codable` conformances hand over: one value, a list, or named ones.
extension JSONWriter: Encoder, SingleValueEncodingContainer {
  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    openObject()
    return KeyedEncodingContainer(Members(writer: self))
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    openList()
    return Elements(writer: self)
  }

  func encodeNil() throws { try write(.null) }
  func encode(_ value: String) { write(value) }
  func encode(_ value: Int) throws { try write(.integer(value)) }
  func encode(_ value: Bool) throws { try write(.bool(value)) }

  func encode<Value: Encodable>(_ value: Value) throws {
    // A cast that fails takes longer than all the rest.
    if Value.self == [String: Int].self, let counts = value as? [String: Int] {
      return try write(.object(counts.sorted(by: <).map { ($0.key, .integer($0.value)) }))
    }
    let outside = depth
    try value.encode(to: self)
    if depth > outside { close() }
  }

  private struct Elements: UnkeyedEncodingContainer {
    let writer: JSONWriter
    var codingPath: [any CodingKey] { [] }
    var count: Int { writer.itemCount }

    func encodeNil() throws {
      try writer.startItem()
      try writer.encodeNil()
    }

    func encode(_ value: some Encodable) throws {
      try writer.startItem()
      try writer.encode(value)
    }

    func nestedContainer<Inner>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
      preconditionFailure("nested values are types of their own")
    }

    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { preconditionFailure("nested lists are arrays") }
    func superEncoder() -> any Encoder { writer }
  }

  private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let writer: JSONWriter
    var codingPath: [any CodingKey] { [] }

    private func add(_ value: JSON?, _ key: Key) throws {
      try writer.startMember(key.stringValue)
      try writer.write(value ?? .null)
    }

    func encode(_ value: String, forKey key: Key) throws {
      try writer.startMember(key.stringValue)
      writer.write(value)
    }

    func encode(_ value: some Encodable, forKey key: Key) throws {
      try writer.startMember(key.stringValue)
      try writer.encode(value)
    }

    func encodeNil(forKey key: Key) throws { try add(nil, key) }
    func encodeIfPresent(_ value: Int?, forKey key: Key) throws { try add(value.map(JSON.integer), key) }
    func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try add(value.map(JSON.bool), key) }

    func encodeIfPresent(_ value: String?, forKey key: Key) throws {
      if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }

    func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) throws {
      if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }

    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      preconditionFailure("nested values are types of their own")
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      preconditionFailure("nested lists are arrays")
    }

    func superEncoder() -> any Encoder { writer }
    func superEncoder(forKey key: Key) -> any Encoder { writer }
  }
}
