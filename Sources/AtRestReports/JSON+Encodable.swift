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
  fileprivate init(encoding value: some Encodable) {
    switch value {
    case let text as String: self = .string(text)
    case let number as Int: self = .integer(number)
    case let flag as Bool: self = .bool(flag)
    case let counts as [String: Int]: self = .object(counts.sorted(by: <).map { ($0.key, .integer($0.value)) })
    case let items as [any Encodable]: self = .array(items.map { JSON(encoding: $0) })
    default:
      let builder = Builder()
      do { try value.encode(to: builder) } catch { preconditionFailure("the builder never throws") }
      self = builder.single ?? .object(builder.members)
    }
  }
}

/// Takes what the compiler's own `Codable` conformances hand over: one value, or named ones.
private final class Builder: Encoder, SingleValueEncodingContainer {
  var single: JSON?
  var members: [(key: String, value: JSON)] = []
  let codingPath: [any CodingKey] = []
  let userInfo: [CodingUserInfoKey: Any] = [:]

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> { .init(Members(builder: self)) }
  func unkeyedContainer() -> any UnkeyedEncodingContainer { preconditionFailure("lists are arrays") }
  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func encodeNil() { single = .null }
  func encode(_ value: some Encodable) { single = JSON(encoding: value) }

  private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let builder: Builder
    let codingPath: [any CodingKey] = []

    private func add(_ value: JSON?, _ key: Key) { builder.members.append((key.stringValue, value ?? .null)) }

    func encodeNil(forKey key: Key) { add(nil, key) }
    func encode(_ value: some Encodable, forKey key: Key) { add(JSON(encoding: value), key) }
    func encodeIfPresent(_ value: String?, forKey key: Key) { add(value.map(JSON.string), key) }
    func encodeIfPresent(_ value: Int?, forKey key: Key) { add(value.map(JSON.integer), key) }
    func encodeIfPresent(_ value: Bool?, forKey key: Key) { add(value.map(JSON.bool), key) }
    func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) { add(value.map { JSON(encoding: $0) }, key) }

    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      preconditionFailure("nested values are types of their own")
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { builder.unkeyedContainer() }
    func superEncoder() -> any Encoder { builder }
    func superEncoder(forKey key: Key) -> any Encoder { builder }
  }
}
