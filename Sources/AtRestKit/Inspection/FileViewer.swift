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

  private let store: Store

  /// `path` runs from a container's root or from the input's. It may be left out for a single file.
  package init(_ audit: Audit, path: String?) throws {
    let input = (name: audit.inputs[0], containers: try AuditScope(audit).targets(in: audit.inputs[0]).map(\.container))
    guard let path = path ?? input.containers.first.flatMap({ $0.kind == .file ? $0.id : nil }) else {
      throw AuditError("\(input.name) holds several files: name one, as 'atrest ls' lists it")
    }
    let wanted = path.pathParts.filter { $0 != "." }.joined(separator: "/")
    var matches: [(fullPath: String, store: Store)] = []
    for container in input.containers {
      for store in container.list().files.stores() {
        let paths = ([store.main] + store.sidecars.values).map(\.path)
        if paths.contains(where: { $0 == wanted || container.root.appendingPath($0) == wanted }) {
          matches.append((container.root.appendingPath(store.path), store))
        }
      }
    }
    if let exact = matches.first(where: { $0.fullPath == wanted }) { matches = [exact] }
    guard let match = matches.first else {
      throw AuditError("\(input.name) has no file \(path); 'atrest ls' lists its files")
    }
    guard matches.count == 1 else {
      let choices = matches.prefix(5).map(\.fullPath).joined(separator: ", ")
      throw AuditError("\(matches.count) containers have \(path); name one by its full path: \(choices)")
    }
    store = match.store
  }

  /// Calls `print` for each value, and returns what could not be decoded.
  package func show(limits: Limits, print: @escaping (Line) -> Void) throws -> [ReadProblem] {
    // One job, for the large stack. Without workers in the context, parts run in order.
    try WorkerPool.run(jobs: 1) { _ in
      let printer = LeafPrinter(leading: FormatRegistry.standard.leadingSteps(for: store), print: print)
      return Traversal(context: ReadContext(limits: limits), visitor: printer).walk(store)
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
