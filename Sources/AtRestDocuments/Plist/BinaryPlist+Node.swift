import AtRestReading
import AtRestSupport

extension BinaryPlist {
  /// One object of a property list. Asked for a type that it does not have, it answers nil or nothing.
  package struct Node {
    package enum Kind: UInt8 {
      case null, bool, integer, real, date, data, string, uid, array, set, dictionary
      /// An unknown marker, or a reference or length that leads outside the file.
      case invalid
    }

    let plist: BinaryPlist
    /// Its place in the offset table, or -1.
    package let index: Int
    /// What follows the marker and the length: content, or references.
    let payload: Bytes
    /// The number of elements or entries, and 0 for what is no container.
    package let count: Int
    package let kind: Kind
    private let marker: UInt8

    @inline(__always) init(in plist: BinaryPlist, index: Int, encoded: Bytes) {
      (self.plist, self.index, marker) = (plist, index, encoded[0])
      var (kind, start, length, unit) = (Kind.invalid, 1, Int(marker & 0x0F), 1)
      switch marker {
      case 0x00, 0x0F: (kind, length) = (.null, 0)
      case 0x08, 0x09: (kind, length) = (.bool, 0)
      case 0x10...0x14: (kind, length) = (.integer, 1 &<< length)
      case 0x22, 0x23: (kind, length) = (.real, 1 &<< length)
      case 0x33: (kind, length) = (.date, 8)
      case 0x40...0x4F: kind = .data
      case 0x50...0x5F, 0x70...0x7F: kind = .string
      case 0x60...0x6F: (kind, unit) = (.string, 2)
      case 0x80...0x87: (kind, length) = (.uid, length &+ 1)
      case 0xA0...0xAF: (kind, unit) = (.array, plist.referenceWidth)
      case 0xB0...0xCF: (kind, unit) = (.set, plist.referenceWidth)
      case 0xD0...0xDF: (kind, unit) = (.dictionary, 2 &* plist.referenceWidth)
      default: break
      }
      if length == 0x0F {
        let width = 1 &<< Int(encoded[1] & 0x03)
        length = encoded[1] & 0xFC == 0x10 ? encoded.unsigned(at: 2, width: width) : -1
        start = 2 &+ width
      }
      // The first bound keeps the product from overflowing.
      let fits = length >= 0 && length <= encoded.count && start &+ length &* unit <= encoded.count
      self.kind = fits ? kind : .invalid
      payload = fits ? encoded.slice(start, start &+ length &* unit) : .empty
      count = fits && kind != .invalid && marker >= 0xA0 ? length : 0
    }

    // MARK: Scalars

    /// A string's bytes as they are stored. The encoding is nil for ASCII and UTF-8.
    package var text: (bytes: Bytes, encoding: ForeignEncoding?)? {
      kind == .string ? (payload, isWide ? .utf16BigEndian : nil) : nil
    }

    package var string: String? {
      guard kind == .string else { return nil }
      guard isWide else { return payload.string }
      let buffer = ByteBuffer(capacity: payload.count)
      ForeignEncoding.utf16BigEndian.transcode(payload, into: buffer)
      return withExtendedLifetime(buffer) { buffer.bytes.string }
    }

    package var data: Bytes? { kind == .data ? payload : nil }
    package var bool: Bool? { kind == .bool ? marker == 0x09 : nil }
    package var integer: Int? { wideInteger.flatMap { Int(exactly: $0) } }

    /// Integers of eight and sixteen bytes are signed, and shorter ones are not.
    package var wideInteger: Int128? {
      guard kind == .integer else { return nil }
      guard payload.count == 16 else { return Int128(payload.unsigned(at: 0, width: payload.count)) }
      return Int128(payload.bigEndian(Int64.self, at: 0)) << 64 | Int128(payload.bigEndian(UInt64.self, at: 8))
    }

    package var real: Double? {
      guard kind == .real else { return nil }
      return payload.count == 4 ? Double(Float(bitPattern: payload.bigEndian(UInt32.self, at: 0))) : double
    }

    /// In seconds since 2001.
    package var date: Double? { kind == .date ? double : nil }

    /// A keyed archive's reference to an object. XML writes it as a dictionary with the one key `CF$UID`.
    package var uid: Int? {
      if kind == .uid { return payload.unsigned(at: 0, width: payload.count) }
      return kind == .dictionary && count == 1 ? self["CF$UID"]?.integer : nil
    }

    var isWide: Bool { marker >> 4 == 6 }
    var isContainer: Bool { kind == .array || kind == .set || kind == .dictionary }
    /// A string's bytes if they need no transcoding, else none.
    package var narrowText: Bytes { kind == .string && !isWide ? payload : .empty }
    private var double: Double { Double(bitPattern: payload.bigEndian(UInt64.self, at: 0)) }

    // MARK: Containers

    /// The element of an array or a set.
    package subscript(position: Int) -> Node? {
      kind != .dictionary && position >= 0 && position < count ? child(position) : nil
    }

    /// The value of a dictionary's first entry with this key. It takes time in proportion to `count`.
    package subscript(key: String) -> Node? {
      guard kind == .dictionary else { return nil }
      return key.withBytes { name in
        for position in 0..<count {
          let candidate = child(position)
          guard candidate.payload.count <= 2 &* name.count else { continue }
          let isMatch = candidate.isWide ? candidate.string == key : candidate.text?.bytes == name
          if isMatch { return value(at: position) }
        }
        return nil
      }
    }

    package var elements: some RandomAccessCollection<Node> {
      (0..<(kind == .dictionary ? 0 : count)).lazy.map(child)
    }

    package var entries: some RandomAccessCollection<(key: Node, value: Node)> {
      (0..<(kind == .dictionary ? count : 0)).lazy.map { (key: child($0), value: value(at: $0)) }
    }

    /// An element, or a dictionary's key.
    func child(_ position: Int) -> Node { plist.node(reference(at: position)) }
    func value(at position: Int) -> Node { child(count &+ position) }

    func reference(at position: Int) -> Int {
      payload.unsigned(at: position &* plist.referenceWidth, width: plist.referenceWidth)
    }

    /// Hands over this node and all below it at the current trail. A keyed archive is resolved.
    package func walk(with sink: ValueSink) throws {
      try PlistWalker.run(on: plist, with: sink) { try $0.walk(self) }
    }
  }
}
