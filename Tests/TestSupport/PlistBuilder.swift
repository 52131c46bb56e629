/// A property list to build fixtures from. Dictionaries keep their order.
package indirect enum PlistValue: Sendable {
  case string(String)
  case data([UInt8])
  case integer(Int)
  case real(Double)
  case bool(Bool)
  case uid(Int)
  case array([PlistValue])
  case dictionary([(String, PlistValue)])

  /// A keyed archive of one object. Numbers and booleans stay in the object, as `NSKeyedArchiver` leaves them.
  package static func keyedArchive(className: String, _ fields: KeyValuePairs<String, PlistValue>) -> PlistValue {
    var properties: [(String, PlistValue)] = []
    var referenced: [PlistValue] = []
    for (key, value) in fields {
      switch value {
      case .integer, .real, .bool, .uid:
        properties.append((key, value))
      default:
        properties.append((key, .uid(2 + referenced.count)))
        referenced.append(value)
      }
    }
    let object = PlistValue.dictionary(properties + [("$class", .uid(2 + referenced.count))])
    return keyedArchive(objects: [object] + referenced + [classDescription(className)])
  }

  /// A keyed archive whose objects have the UIDs 1, 2 and so on.
  package static func keyedArchive(objects: [PlistValue], top: PlistValue = ["root": .uid(1)]) -> PlistValue {
    ["$version": 100_000, "$archiver": "NSKeyedArchiver", "$top": top, "$objects": .array(["$null"] + objects)]
  }

  package static func classDescription(_ name: String) -> PlistValue {
    ["$classname": .string(name), "$classes": [.string(name), "NSObject"]]
  }

  // MARK: Binary

  package var binary: [UInt8] { binary(offsetWidth: 4, referenceWidth: objectCount < 256 ? 1 : 3) }

  package func binary(offsetWidth: Int, referenceWidth: Int) -> [UInt8] {
    var objects: [[UInt8]] = []
    _ = flatten(into: &objects, referenceWidth: referenceWidth)
    return Self.binary(objects: objects, offsetWidth: offsetWidth, referenceWidth: referenceWidth)
  }

  /// A file of objects that are already encoded, for shapes that no tree has. The first is the root.
  package static func binary(objects: [[UInt8]], offsetWidth: Int = 4, referenceWidth: Int = 1) -> [UInt8] {
    var (file, table) = ("bplist00".bytes, [UInt8]())
    for object in objects {
      table += file.count.bigEndianBytes.suffix(offsetWidth)
      file += object
    }
    let widths: [UInt8] = [0, 0, 0, 0, 0, 0, UInt8(offsetWidth), UInt8(referenceWidth)]
    return file + table + widths + [objects.count, 0, file.count].flatMap(\.bigEndianBytes)
  }

  /// The marker of an object with a length, such as `0x50` for an ASCII string.
  package static func marker(_ type: UInt8, length: Int) -> [UInt8] {
    length < 15 ? [type | UInt8(length)] : [type | 15] + encode(integer: length)
  }

  private static func encode(integer: Int) -> [UInt8] {
    let power = integer < 0 ? 3 : [1 << 8, 1 << 16, 1 << 32].firstIndex { integer < $0 } ?? 3
    return [0x10 | UInt8(power)] + integer.bigEndianBytes.suffix(1 << power)
  }

  private var children: [PlistValue] {
    switch self {
    case .array(let elements): elements
    case .dictionary(let entries): entries.map { .string($0.0) } + entries.map(\.1)
    default: []
    }
  }

  private var objectCount: Int { children.reduce(1) { $0 + $1.objectCount } }

  private func flatten(into objects: inout [[UInt8]], referenceWidth: Int) -> Int {
    let index = objects.count
    objects.append([])
    let references = children.flatMap {
      $0.flatten(into: &objects, referenceWidth: referenceWidth).bigEndianBytes.suffix(referenceWidth)
    }
    objects[index] = encodedStart + references
    return index
  }

  private var encodedStart: [UInt8] {
    switch self {
    case .string(let text) where text.utf8.allSatisfy({ $0 < 0x80 }):
      Self.marker(0x50, length: text.utf8.count) + text.bytes
    case .string(let text): Self.marker(0x60, length: text.utf16.count) + text.utf16.flatMap(\.bigEndianBytes)
    case .data(let bytes): Self.marker(0x40, length: bytes.count) + bytes
    case .integer(let number): Self.encode(integer: number)
    case .real(let number): [0x23] + number.bitPattern.bigEndianBytes
    case .bool(let flag): [flag ? 0x09 : 0x08]
    case .uid(let number): number < 256 ? [0x80, UInt8(number)] : [0x83] + UInt32(number).bigEndianBytes
    case .array(let elements): Self.marker(0xA0, length: elements.count)
    case .dictionary(let entries): Self.marker(0xD0, length: entries.count)
    }
  }

  // MARK: XML

  package var xml: [UInt8] {
    """
    <?xml version="1.0" encoding="UTF-8"?>
    <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
    <plist version="1.0">
    \(element)
    </plist>

    """.bytes
  }

  private var element: String {
    switch self {
    case .string(let text): "<string>\(Self.escape(text))</string>"
    case .data(let bytes): "<data>\(bytes.base64)</data>"
    case .integer(let number): "<integer>\(number)</integer>"
    case .real(let number): "<real>\(number)</real>"
    case .bool(let flag): "<\(flag)/>"
    case .uid(let number): PlistValue.dictionary([("CF$UID", .integer(number))]).element
    case .array(let elements): "<array>\n\(elements.map { "\($0.element)\n" }.joined())</array>"
    case .dictionary(let entries):
      "<dict>\n\(entries.map { "<key>\(Self.escape($0.0))</key>\($0.1.element)\n" }.joined())</dict>"
    }
  }

  private static func escape(_ text: String) -> String {
    text.unicodeScalars.map { ["&": "&amp;", "<": "&lt;", ">": "&gt;"][$0] ?? String($0) }.joined()
  }
}

extension PlistValue: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
  ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  package init(stringLiteral text: String) { self = .string(text) }
  package init(integerLiteral number: Int) { self = .integer(number) }
  package init(floatLiteral number: Double) { self = .real(number) }
  package init(booleanLiteral flag: Bool) { self = .bool(flag) }
  package init(arrayLiteral elements: PlistValue...) { self = .array(elements) }
  package init(dictionaryLiteral entries: (String, PlistValue)...) { self = .dictionary(entries) }
}
