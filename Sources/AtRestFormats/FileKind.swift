import AtRestDocuments
import AtRestModel
import AtRestReading
import AtRestSupport

/// What a file is, for a listing. It goes by the content, and names no format that is only suspected.
package struct FileKind: Sendable {
  private static let encryptedLook = "looks encrypted"

  package let name: String
  package private(set) var looksEncrypted = false

  package init(name: String) {
    self.name = name
  }

  package init(of store: Store, limits: Limits = Limits()) throws {
    let head = try store.main.head(64 << 10)
    defer { withExtendedLifetime(head) {} }
    let bytes = head.bytes
    if let common = KeyFileKind.name(of: bytes) ?? MediaFile.name(of: bytes) {
      name = common
      looksEncrypted = common.hasPrefix("encrypted")
      return
    }
    let registry = FormatRegistry.standard
    let format = try registry.formatName(of: store)
    if let known = UndecodedFormat.all.first(where: { $0.name == format }) {
      name = format
      looksEncrypted = known.reason == .encrypted
      return
    }
    let isDatabase = registry.readers.contains { $0.format.id == format && $0.format.traits.contains(.database) }
    // Opening a plain SQLite file would survey all its pages.
    let isLocked = isDatabase && format != "SQLite" && Self.isLocked(store, limits: limits)
    let hasHeader = CipherHeader(bytes, size: store.main.size) != nil
    looksEncrypted = isLocked || hasHeader || format.contains("SQLCipher") || (format == "binary" && bytes.looksRandom)
    name = looksEncrypted ? Self.encryptedLook : format
  }

  private static func isLocked(_ store: Store, limits: Limits) -> Bool {
    let visitor = FirstValue()
    let context = ReadContext(registry: .withoutPrograms, limits: limits, cancellation: visitor.cancellation)
    let walker = StoreWalker(context: context, visitor: visitor)
    _ = walker.walk(store)
    return walker.summary.lock != nil
  }
}

/// Ends a walk at the first value that a reader has found a place for.
private final class FirstValue: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves = false
  let longestMatch = 0
  let cancellation = Cancellation()

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    if !cursor.trail.isEmpty { cancellation.cancel() }
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}
}
