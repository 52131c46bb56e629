import AtRestDocuments
import AtRestReading
import AtRestSupport

/// The key of an IndexedDB record or index entry.
struct IndexedDBKey {
  private enum Part {
    case number(Double)
    case text(WebKitText)
    case binary(Bytes)
  }

  /// A longer key is left out of the label, not cut: part of a secret would escape masking.
  private static let longestLabel = 256
  private static let deepestArray = 32

  private let bytes: Bytes

  /// Nil for a damaged key, and for the property list that old versions wrote.
  init?(_ bytes: Bytes?) {
    guard let bytes, bytes[0] == 0 else { return nil }
    self.bytes = bytes
    guard (try? forEachPart { _, _ in }) != nil else { return nil }
  }

  /// Appends the key in words, unless it is too long.
  func appendLabel(to label: ByteBuffer) throws {
    guard bytes.count <= Self.longestLabel else { return }
    try forEachPart { part, _ in
      if label.count > 0 { label.append(Bytes(", ")) }
      switch part {
      case .number(let number): label.append(Int64(exactly: number).map { String($0) } ?? number.description)
      case .text(let text): text.append(to: label)
      case .binary: label.append(Bytes("binary"))
      }
    }
  }

  /// Hands over the key at the properties that it was copied from, so that the copy and the original are one place.
  /// A key that is no such copy is put in a part called `name`.
  func handOver(from source: IndexedDBKeyPath?, orAs name: StaticString, with sink: ValueSink) throws {
    try forEachPart { part, element in
      try (source?.path(ofElement: element) ?? "").withBytes { path in
        var steps: [Step] = source == nil ? [.webKitPart(name)] : []
        var rest = path
        while !rest.isEmpty {
          let end = rest.firstIndex(of: UInt8(ascii: ".")) ?? rest.count
          steps.append(.key(Step.webKit, rest.upTo(end)))
          rest = rest.from(end + 1)
        }
        try sink.at(all: steps[...]) {
          switch part {
          case .number(let number): try sink.real(number)
          case .text(let text): try text.handOver(with: sink)
          case .binary(let bytes): try sink.data(bytes)
          }
        }
      }
    }
  }

  /// Calls `body` with each part, and with the element of the outermost array that holds it.
  private func forEachPart(_ body: (Part, Int) throws -> Void) throws {
    var reader = try ByteReader(bytes, at: 1)
    func read(depth: Int, element: Int) throws {
      switch try reader.byte() {
      case 0x20, 0x40:
        try body(.number(Double(bitPattern: reader.littleEndian(UInt64.self))), element)
      case 0x60:
        try body(.text(reader.webKitText(count: reader.littleEndian(UInt32.self), isWide: true)), element)
      case 0x80:
        try body(.binary(reader.take(reader.littleEndian(UInt64.self))), element)
      case 0xA0 where depth < Self.deepestArray:
        for index in 0..<Int(clamping: try reader.littleEndian(UInt64.self)) {
          try read(depth: depth + 1, element: depth == 0 ? index : element)
        }
      default:
        throw ReadError.damaged("a key of no known type")
      }
    }
    try read(depth: 0, element: 0)
    guard reader.isAtEnd else { throw ReadError.damaged("bytes after a key") }
  }
}

/// The property that an object store or an index takes its keys from, such as `user.email`, or several of them.
struct IndexedDBKeyPath {
  private static let largest = 4096

  private let paths: [String]

  /// Reads the property list in a `keyPath` column. Nil if keys are given apart from the values.
  init?(_ bytes: Bytes?) {
    guard let bytes, bytes.count <= Self.largest, let root = try? BinaryPlist(bytes).root else { return nil }
    let nodes = root["string"].map { [$0] } ?? root["array"]?.elements.prefix(16).map { $0["string"] ?? $0 } ?? []
    paths = nodes.compactMap(\.string)
    if paths.isEmpty { return nil }
  }

  /// With several paths, the key is an array that has an element for each.
  func path(ofElement element: Int) -> String { paths[min(element, paths.count - 1)] }
}
