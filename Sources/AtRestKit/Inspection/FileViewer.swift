import AtRestFormats
import AtRestModel
import AtRestSources
import AtRestSupport

/// Decodes one file of an input for a person to read.
package struct FileViewer {
  /// A located value.
  package struct Line {
    package let location: String
    /// Text as it is, and other bytes as `<hex>`.
    package let value: String
    package let isDeleted: Bool
  }

  private let audit: Audit
  private let store: Store
  /// The containers of the app that the file belongs to, which may hold its key.
  private let app: [Container]

  /// `path` runs from a container's root or from the input's. It may be left out for a single file.
  package init(_ audit: Audit, path: String?) throws {
    self.audit = audit
    let input = audit.inputs[0]
    let targets = try AuditScope(audit).targets(in: input)
    guard let path = path ?? targets.first.flatMap({ $0.container.kind == .file ? $0.container.id : nil }) else {
      throw AuditError("\(input) holds several files: name one, as 'atrest ls' lists it")
    }
    let wanted = path.pathParts.filter { $0 != "." }.joined(separator: "/")
    var matches: [(fullPath: String, store: Store, target: AuditTarget)] = []
    for target in targets {
      let root = target.container.root
      for store in target.container.list().files.stores() {
        let paths = ([store.main] + store.sidecars.values).map(\.path)
        if paths.contains(where: { $0 == wanted || root.appendingPath($0) == wanted }) {
          matches.append((root.appendingPath(store.path), store, target))
        }
      }
    }
    if let exact = matches.first(where: { $0.fullPath == wanted }) { matches = [exact] }
    guard let match = matches.first else {
      throw AuditError("\(input) has no file \(path); 'atrest ls' lists its files")
    }
    guard matches.count == 1 else {
      let choices = matches.prefix(5).map(\.fullPath).joined(separator: ", ")
      throw AuditError("\(matches.count) containers have \(path); name one by its full path: \(choices)")
    }
    store = match.store
    app = ([match.target] + targets.filter(match.target.sharesApp)).map(\.container)
  }

  /// Calls `print` for each value, and returns what could not be decoded.
  package func show(print: @escaping (Line) -> Void) throws -> [ReadProblem] {
    // One job, for the large stack. Without workers in the context, parts run in order.
    try WorkerPool.run(jobs: 1) { _ in
      let context = ReadContext(registry: audit.registry, limits: audit.limits)
      let printer = LeafPrinter(leading: context.registry.leadingSteps(for: store), print: print)
      let traversal = Traversal(context: context, visitor: printer)
      let problems = traversal.walk(store)
      guard let lock = traversal.remarks.lock,
        let key = lock.key(among: audit.keys)
          ?? KeySearch(for: [lock], in: app, limits: audit.limits).discover(lock, known: [])?.key
      else { return problems }
      return traversal.walk(store, key: key)
    }
  }
}

/// Picks out the values that are worth a line.
private final class LeafPrinter: ValueVisitor {
  private static let longestHex = 64

  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  private let leading: [OwnedStep]
  private let print: (FileViewer.Line) -> Void

  init(leading: [OwnedStep], print: @escaping (FileViewer.Line) -> Void) {
    self.leading = leading
    self.print = print
  }

  func leaf(_ value: Value, in traversal: Traversal) {
    let bytes = value.bytes
    // A key is in the location, and text of several lines comes again line by line.
    guard value.kind != .key, !value.isText || bytes.firstIndex(of: 0x0A) == nil else { return }
    let text = value.isText ? String(validating: bytes, as: UTF8.self) : nil
    // Most words are valid base64, and most free space is noise.
    let isUncertain = traversal.isGuess || (traversal.isDeleted && traversal.trail.last?.role != .key)
    if isUncertain && (text == nil || bytes.isEmpty) { return }
    let hex = Hex.encode(bytes.upTo(Self.longestHex)) + (bytes.count > Self.longestHex ? "… \(bytes.count) bytes" : "")
    print(
      FileViewer.Line(
        location: (leading + traversal.trail.map(OwnedStep.init)).location,
        value: text ?? (value.isText ? bytes.string : "<\(hex)>"), isDeleted: traversal.isDeleted))
  }

  func fork() -> any ValueVisitor { self }
  func join(_ fork: any ValueVisitor) {}
}
