import AtRestSupport

/// The items of a keychain, from a backup or from a tool that ran on the device.
package struct KeychainDump: Sendable {
  package var items: [KeychainItem]
  /// What could not be read, or only in part, sorted by cause. A cause reads on from "3 items ".
  package var unreadable: [(cause: String, count: Int)]

  init(items: [KeychainItem], unreadable: [String: Int] = [:]) {
    self.items = items
    self.unreadable = unreadable.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
  }

  /// Reads objection's JSON or keychain-dumper's text. Nil if it is neither, and an `AuditError` if it is broken.
  package init?(toolOutput bytes: [UInt8], fileName: String) throws {
    let dump = try bytes.withBytes(TerminalCapture.plainText).withBytes { text -> KeychainDump? in
      let (json, listing) = (ObjectionKeychain.start(in: text), KeychainDumperOutput.start(in: text))
      // A secret may look like the other tool's output, so the one that starts first decides.
      if let json, json < listing ?? .max { return try ObjectionKeychain.read(text, from: json, fileName: fileName) }
      if listing != nil { return try KeychainDumperOutput.read(text, fileName: fileName) }
      return text.trimmed.equals("[]") ? KeychainDump(items: []) : nil
    }
    guard let dump else { return nil }
    self = dump
  }

  /// Whether a file starts like the output of either tool. An empty JSON array could be anything, and does not count.
  package static func recognizes(head: Bytes) -> Bool {
    TerminalCapture.plainText(head.upTo(4096)).withBytes {
      ObjectionKeychain.start(in: $0) != nil || KeychainDumperOutput.start(in: $0) != nil
    }
  }

  /// Reads a decrypted keychain-backup.plist, and throws a `ReadError` if it is none.
  ///
  /// `classKey` gives the key of a keybag class, or nil if it is not available.
  package init(backupFile bytes: Bytes, classKey: (Int) -> [UInt8]?) throws {
    self = try KeychainBackup.read(bytes, classKey: classKey)
  }
}
