import AtRestArchives
import AtRestModel
import AtRestReading
import AtRestSupport

/// What a Cellebrite CLBX zip records about the device's files: `metadata1/metadata.msgpack` describes `filesystem1/`.
final class CLBXMetadata {
  private struct Record {
    var facts = FileFacts(showsFlags: true)
    /// Nil if no mode is recorded.
    var kind: ZipMember.Kind?
    var isInArchive = false
  }

  /// Roughly the memory that a record takes besides its path.
  private static let recordCost = 128

  private(set) var problems: [(path: String, error: ReadError)] = []
  /// By path in the archive.
  private var records: [String: Record] = [:]
  /// The bytes that may still be read or kept, since compressed metadata can claim far more than an archive holds.
  private var allowance: Int

  /// Nil if the archive is no CLBX file.
  init?(_ archive: ZipArchive, size: Int) throws {
    var version: Entry?
    var tables: [(entry: Entry, root: String)] = []
    _ = try archive.forEachMember { member in
      guard member.kind == .file else { return }
      if member.path == "version" { version = member.entry }
      if let root = Self.folder(describedBy: member.path) { tables.append((member.entry, root)) }
    }
    guard let head = try? version?.head(5), withExtendedLifetime(head, { head.bytes.equals("CLBX-") }) else {
      return nil
    }
    allowance = (min(size, 1 << 50) + (1 << 20)) * 64
    for (entry, root) in tables {
      do { try read(entry, describing: root) } catch { problems.append((entry.path, ReadError(error))) }
    }
  }

  /// The facts about a member, which thereby counts as extracted.
  func claimFacts(at path: String) -> FileFacts? {
    guard let index = records.index(forKey: path) else { return nil }
    records.values[index].isInArchive = true
    return records.values[index].facts
  }

  /// Hands over, in order of path, what is listed but was never claimed.
  func forEachUnclaimed(_ body: (_ path: String, ZipMember.Kind, FileFacts) -> Void) {
    for (path, record) in records.lazy.filter({ !$0.value.isInArchive }).sorted(by: { $0.key < $1.key }) {
      if let kind = record.kind { body(path, kind, record.facts) }
    }
  }

  private static func folder(describedBy path: String) -> String? {
    guard path.hasPrefix("metadata") else { return nil }
    let parts = path.pathParts
    return parts.count == 2 && parts[1] == "metadata.msgpack" ? "filesystem" + parts[0].trimmingPrefix("metadata") : nil
  }

  private func read(_ entry: Entry, describing root: String) throws {
    try spend(Self.recordCost)
    let content = try entry.open().stream
    let tokens = MessagePackStream(
      ClosureStream { buffer in
        let count = try content.read(into: buffer)
        try self.spend(count)
        return count
      })
    try tokens.forEachKey { key in
      try spend(Self.recordCost + root.utf8.count)
      let path = ([root] + key.string.pathParts.filter { $0 != "." }).joined(separator: "/")
      records[path] = try Self.record(from: tokens)
    }
    try tokens.finish()
  }

  private static func record(from tokens: MessagePackStream) throws -> Record {
    var record = Record()
    try tokens.forEachKey { field in
      if field.equals("prot") {
        record.facts.protection = try tokens.integer().flatMap(ProtectionClass.init(number:))
      } else if field.equals("mode") {
        record.kind = try tokens.integer().flatMap(kind(ofMode:))
      } else if field.equals("xattr") {
        try tokens.forEachKey { name in
          record.facts.add(attribute: name.string)
          try tokens.skipValue()
        }
      } else {
        try tokens.skipValue()
      }
    }
    return record
  }

  /// Special files count as links: of both, only the name is searched.
  private static func kind(ofMode mode: Int) -> ZipMember.Kind? {
    switch mode & 0o170000 {
    case 0: nil
    case 0o100000: .file
    case 0o040000: .folder
    default: .symlink
    }
  }

  private func spend(_ bytes: Int) throws {
    allowance -= bytes
    if allowance < 0 { throw ReadError(.limit, "the CLBX metadata is out of proportion to its archive") }
  }
}

extension MessagePackStream {
  /// Reads a map, for which nil may stand. `body` must read the key's value, and the key is valid only until then.
  fileprivate func forEachKey(_ body: (Bytes) throws -> Void) throws {
    let head = try next()
    if head == .null { return }
    guard case .map(let count) = head else { throw ReadError.damaged("the CLBX metadata lacks an expected map") }
    for _ in 0..<count {
      switch try next() {
      case .string(let key), .binary(let key): try body(key)
      default: throw ReadError.damaged("the CLBX metadata has a key that is no text")
      }
    }
  }

  /// Reads a value, and gives nil if it is no integer.
  fileprivate func integer() throws -> Int? {
    let token = try next()
    if case .integer(let number) = token { return Int(exactly: number) }
    try skipChildren(of: token)
    return nil
  }
}
