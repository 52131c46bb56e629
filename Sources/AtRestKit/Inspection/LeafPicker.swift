import AtRestReading
import AtRestSupport

/// A value that can be decoded no further, and is worth a line. Its bytes are borrowed.
struct Leaf {
  private static let longestHex = 64

  let trail: [OwnedStep]
  let value: Value
  let isDeleted: Bool
  /// The cookie that it is, or is inside.
  var cookie: Cookie?

  /// Text as it is, and the start of other bytes as `<hex>`.
  var text: String {
    let bytes = value.bytes
    guard !value.isText else { return bytes.string }
    return
      "<\(Hex.encode(bytes.upTo(Self.longestHex)))\(bytes.count > Self.longestHex ? "… \(bytes.count) bytes" : "")>"
  }
}

/// Picks the leaves out of a store's values.
final class LeafPicker: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  private let leading: [OwnedStep]
  private let receive: (Leaf) -> Void

  /// `leading` are the steps that say what the whole store is.
  init(leading: [OwnedStep], receive: @escaping (Leaf) -> Void) {
    self.leading = leading
    self.receive = receive
  }

  func leaf(_ value: Value, at cursor: Cursor) {
    let bytes = value.bytes
    // A key is in the location, and text of several lines comes again line by line.
    guard value.kind != .key, !value.isText || bytes.firstIndex(of: 0x0A) == nil else { return }
    // Most words are valid base64, and most free space is noise.
    let isUncertain = cursor.isGuess || (cursor.isDeleted && cursor.trail.last?.role != .key)
    if isUncertain && (!value.isText || bytes.isEmpty || String(validating: bytes, as: UTF8.self) == nil) { return }
    let trail = leading + cursor.trail.map(OwnedStep.init)
    receive(Leaf(trail: trail, value: value, isDeleted: cursor.isDeleted, cookie: cursor.cookie))
  }
}
