import AtRestSupport

/// A set of formats to read.
package final class FormatRegistry: Sendable {
  private static let plainEndings: [StaticString] = ["txt", "dat", "data", "bin", "json", "plist", "archive", "cache"]

  private let describers: [any FileDescriber]
  private let table: ReaderTable
  package let readers: [any FormatReader]
  let readsEveryPicture: Bool
  private let undecoded: UndecodedContent

  package init(readers: [any FormatReader], describers: [any FileDescriber], readsEveryPicture: Bool = false) {
    self.readsEveryPicture = readsEveryPicture
    undecoded = UndecodedContent(includesEveryPicture: readsEveryPicture)
    self.readers = readers
    self.describers = describers
    table = ReaderTable(readers)
  }

  /// What a file's format is called, judged by its start.
  package func formatName(of store: Store) throws -> String {
    let limit = 64 << 10
    let head = try store.main.head(limit)
    defer { withExtendedLifetime(head) {} }
    guard head.count > 0 else { return "empty" }
    let probe = Probe(bytes: head.bytes, isComplete: head.count < limit)
    if let reader = table.reader(for: probe, store: store) { return reader.format.id }
    if let format = UnparsedStore.format(ofFileStarting: head.bytes) { return format.id }
    if let kind = undecoded.kind(of: head.bytes, store: store, isGuess: false) { return kind.name }
    return head.bytes.looksLikeText ? "text" : table.guess(for: probe)?.format.id ?? "binary"
  }

  /// What the app calls a file that holds one value: its key, or its name without an ending that says nothing.
  func name(of store: Store) -> String {
    if let key = describers.firstResult(of: { $0.key(of: store) }) { return key }
    return store.main.name.withBytes { name in
      let ending = name.skipBack(from: name.count) { $0 != "." }
      return (ending > 1 && name.from(ending).isOne(of: Self.plainEndings) ? name.upTo(ending - 1) : name).string
    }
  }

  package func leadingSteps(for store: Store) -> [OwnedStep] {
    describers.firstResult { $0.leadingSteps(for: store) } ?? []
  }
}
