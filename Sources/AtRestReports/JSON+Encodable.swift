import AtRestFindings
import AtRestModel

// `JSONEncoder` would lose the order of the names and drop those without a value, and reports promise both.

extension Report: JSONWritable {}
extension Finding: JSONWritable {}
extension ContainerSummary: JSONWritable {}
extension BackupExposure: JSONWritable {}
extension ProtectionExposure: JSONWritable {}

extension JSONWritable where Self: Encodable {
  package var json: JSON { JSON(encoding: self) }
}

extension JSON {
  fileprivate init<Value: Encodable>(encoding value: Value) {
    // A cast that fails takes longer than all the rest.
    if Value.self == [String: Int].self, let counts = value as? [String: Int] {
      self = .object(counts.sorted(by: <).map { ($0.key, .integer($0.value)) })
      return
    }
    let builder = Builder()
    do { try value.encode(to: builder) } catch { preconditionFailure("the builder never throws") }
    self = builder.single ?? builder.elements.map(JSON.array) ?? .object(builder.members)
  }
}

/// Takes what the compiler's own `Codable` conformances hand over: one value, a list, or named ones.
private final class Builder: ListEncoder, SingleValueEncodingContainer {
  @exclusivity(unchecked) var single: JSON?
  @exclusivity(unchecked) var elements: [JSON]?
  @exclusivity(unchecked) var members: [(key: String, value: JSON)] = []
  let codingPath: [any CodingKey] = []
  let userInfo: [CodingUserInfoKey: Any] = [:]

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    members.reserveCapacity(8)
    return KeyedEncodingContainer(Members(builder: self))
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    elements = []
    return Elements(builder: self)
  }

  func encodeList(count: Int, element: @escaping (Int) -> any Encodable) {
    single = .list(count: count) { JSON(encoding: element($0)) }
  }

  func encodeNil() { single = .null }
  func encode(_ value: String) { single = .string(value) }
  func encode(_ value: Int) { single = .integer(value) }
  func encode(_ value: Bool) { single = .bool(value) }
  func encode(_ value: some Encodable) { single = JSON(encoding: value) }

  private struct Elements: UnkeyedEncodingContainer {
    let builder: Builder
    let codingPath: [any CodingKey] = []
    var count: Int { builder.elements?.count ?? 0 }

    func encodeNil() { builder.elements?.append(.null) }
    func encode(_ value: some Encodable) { builder.elements?.append(JSON(encoding: value)) }

    func nestedContainer<Inner>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
      preconditionFailure("nested values are types of their own")
    }

    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { preconditionFailure("nested lists are arrays") }
    func superEncoder() -> any Encoder { builder }
  }

  private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let builder: Builder
    let codingPath: [any CodingKey] = []

    private func add(_ value: JSON?, _ key: Key) { builder.members.append((key.stringValue, value ?? .null)) }

    func encodeNil(forKey key: Key) { add(nil, key) }
    func encode(_ value: String, forKey key: Key) { add(.string(value), key) }
    func encode(_ value: some Encodable, forKey key: Key) { add(JSON(encoding: value), key) }
    func encodeIfPresent(_ value: String?, forKey key: Key) { add(value.map(JSON.string), key) }
    func encodeIfPresent(_ value: Int?, forKey key: Key) { add(value.map(JSON.integer), key) }
    func encodeIfPresent(_ value: Bool?, forKey key: Key) { add(value.map(JSON.bool), key) }
    func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) { add(value.map { JSON(encoding: $0) }, key) }

    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      preconditionFailure("nested values are types of their own")
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      preconditionFailure("nested lists are arrays")
    }

    func superEncoder() -> any Encoder { builder }
    func superEncoder(forKey key: Key) -> any Encoder { builder }
  }
}
