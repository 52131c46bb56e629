import AtRestInput
import AtRestSupport

/// The items of a keychain, from a backup or from a tool that ran on the device.
package struct KeychainDump: Sendable {
  static let otherTextName = "text outside keychain items"

  package var items: [KeychainItem]
  /// What could not be read, or only in part, sorted by cause. A cause reads on from "3 items ".
  package var unreadable: [(cause: String, count: Int)]
  /// The items that a tool's output has, but that could not be understood. Their text is in `otherText`.
  package var brokenItems: [BrokenItem] = []
  /// All of a tool's output that is in no item's fields.
  var otherText: [UInt8] = []
  /// objection asks from inside an app, so every item is that app's, whatever its access group.
  var isFromOneApp = false

  init(items: [KeychainItem], unreadable: [String: Int] = [:]) {
    self.items = items
    self.unreadable = unreadable.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
  }

  /// Reads objection's JSON or table, or keychain-dumper's text. Nil if it is none.
  ///
  /// Throws an `AuditError` if it is in an encoding that is not read.
  package init?(toolOutput bytes: [UInt8], fileName: String) throws {
    // keychain-dumper escapes nothing, so a dump that is not text is read as the bytes that it is.
    let capture = TerminalOutput(SavedText.unicode(bytes).map { Array($0.utf8) } ?? bytes)
    let dump = capture.withoutCodes.withBytes { text -> KeychainDump? in
      if let (output, start) = Self.output(in: text) { return output.read(text, from: start) }
      guard text.trimmed.starts(with: "[]") else { return nil }
      // objection ends its output without a line feed, so the next prompt may follow.
      var empty = KeychainDump(items: [])
      empty.otherText = text.trimmed.from(2).array
      return empty
    }
    guard let dump else {
      if bytes.withBytes(Self.recognizes) { throw SavedText.encodingError(name: fileName) }
      return nil
    }
    self = dump
    // Decoding UTF-16 garbles any UTF-8 that was appended to it, which is what has no zeros.
    let appended = SavedText.hasUTF16Mark(bytes) ? bytes.split(separator: 0).filter { $0.count >= 4 } : []
    for text in capture.unusualCodes + appended.map(Array.init) { otherText += [0x0A] + text }
  }

  /// Whether a file starts like the output of either tool. An empty JSON array could be anything, and does not count.
  ///
  /// Only ASCII counts, so that a dump in an encoding that is not read is refused and not taken for an app's file.
  package static func recognizes(head: Bytes) -> Bool {
    let ascii = head.upTo(4096).filter { (1..<0x80).contains($0) }
    return TerminalOutput(ascii).withoutCodes.withBytes { output(in: $0) != nil }
  }

  /// A secret may look like another kind of output, so the one that starts first decides.
  private static func output(in text: Bytes) -> (any KeychainToolOutput.Type, start: Int)? {
    let kinds: [any KeychainToolOutput.Type] = [
      ObjectionKeychain.self, ObjectionKeychainTable.self, KeychainDumperOutput.self,
    ]
    return kinds.compactMap { kind in kind.start(in: text).map { (kind, $0) } }.min { $0.1 < $1.1 }
  }

  func warnings(fileName: String) -> [String] {
    guard items.isEmpty, unreadable.isEmpty, brokenItems.isEmpty else { return [] }
    return [
      "\(fileName): the keychain dump has no items. The tools print the same when their query fails, "
        + "so it does not show that the keychain is empty."
    ]
  }

  /// Reads a decrypted keychain-backup.plist, and throws a `ReadError` if it is none.
  ///
  /// `classKey` gives the key of a keybag class, or nil if it is not available.
  package init(backupFile bytes: Bytes, classKey: (Int) -> [UInt8]?) throws {
    self = try KeychainBackup.read(bytes, classKey: classKey)
  }
}

/// An item of a tool's output that could not be understood.
package struct BrokenItem: Error, Sendable, Equatable {
  /// Where it starts, from 1.
  package var line = 0
  /// It never quotes the item.
  package let cause: String
}

/// What one tool prints for a keychain.
protocol KeychainToolOutput {
  /// Where it starts, below any prompt or banner.
  static func start(in text: Bytes) -> Int?
  static func read(_ text: Bytes, from start: Int) -> KeychainDump
}
