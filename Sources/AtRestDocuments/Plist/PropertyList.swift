import AtRestReading
import AtRestSupport

/// A binary or XML property list that owns its bytes, for looking values up.
///
/// Its nodes borrow from it, so they are lent to a closure and must not leave it.
package struct PropertyList {
  private let storage: ByteBuffer
  private let plist: BinaryPlist

  /// Copies the bytes.
  package init(_ bytes: Bytes) throws {
    storage = ByteBuffer(capacity: bytes.count)
    if bytes.starts(with: "bplist") {
      storage.append(bytes)
    } else if let encoding = ForeignEncoding(ofWideText: bytes) {
      let text = ByteBuffer()
      defer { withExtendedLifetime(text) {} }
      encoding.transcode(bytes, into: text)
      try Self.convert(xml: text.bytes, into: storage)
    } else {
      try Self.convert(xml: bytes.from(bytes.starts(with: "\u{FEFF}") ? 3 : 0), into: storage)
    }
    plist = try BinaryPlist(storage.bytes)
  }

  package init(_ buffer: ByteBuffer) throws {
    defer { withExtendedLifetime(buffer) {} }
    try self.init(buffer.bytes)
  }

  package func withRoot<Result>(_ body: (BinaryPlist.Node) throws -> Result) rethrows -> Result {
    defer { withExtendedLifetime(storage) {} }
    return try body(plist.root)
  }

  // Each of these follows a path of dictionary keys from the root.
  package func string(_ path: String...) -> String? { value(at: path, \.string) }
  package func integer(_ path: String...) -> Int? { value(at: path, \.integer) }
  package func bool(_ path: String...) -> Bool? { value(at: path, \.bool) }
  package func data(_ path: String...) -> [UInt8]? { value(at: path) { $0.data?.array } }
  package func strings(_ path: String...) -> [String] { value(at: path) { $0.elements.compactMap(\.string) } ?? [] }
  package func keys(_ path: String...) -> [String] { value(at: path) { $0.entries.compactMap(\.key.string) } ?? [] }

  private func value<Result>(at path: [String], _ convert: (BinaryPlist.Node) -> Result?) -> Result? {
    withRoot { root in path.reduce(Optional(root)) { $0?[$1] }.flatMap(convert) }
  }

  private static func convert(xml text: Bytes, into output: ByteBuffer) throws {
    guard XMLPlist.recognizes(text) else { throw ReadError.damaged("not a binary or XML property list") }
    let plist = XMLPlist(text)
    guard plist.isConvertible else { throw ReadError(.limit, "an XML property list that is too large or too deep") }
    try plist.convert(into: output)
  }
}
