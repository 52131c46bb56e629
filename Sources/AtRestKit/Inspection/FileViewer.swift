import AtRestModel
import AtRestPictures
import AtRestReading
import AtRestSources
import AtRestSupport

/// Decodes one file of an input for a person to read.
package final class FileViewer {
  /// A located value.
  package struct Line {
    package let location: String
    /// Text as it is, and other bytes as `<hex>`.
    package let value: String
    package let isDeleted: Bool
  }

  private enum Subject {
    /// With the other containers, which may hold its key.
    case file(Store, of: AuditTarget, among: [AuditTarget])
    case keychain([KeychainItem])
  }

  private let audit: Audit
  private let subject: Subject

  /// `path` runs from a container's root or from the input's, and may be masked as in a report.
  /// It may be left out for a single file.
  package init(_ audit: Audit, path: String?) throws {
    self.audit = audit
    let input = audit.inputs[0]
    let targets = try AuditScope(audit).targets(in: input)
    let only = targets.first.flatMap { $0.container.kind == .file ? $0.container.id : $0.container.keychain?.path }
    guard let path = path ?? only else {
      throw AuditError("\(input) holds several files: name one, as 'atrest ls' lists it")
    }
    let pattern = PathPattern(masked: path)
    func isWanted(_ path: String, in container: Container) -> Bool {
      pattern.isWhole(path) || pattern.isWhole(container.root.appendingPath(path))
    }
    let items = targets.map(\.container).flatMap { container in
      container.keychain.flatMap { isWanted($0.path, in: container) ? $0.items : nil } ?? []
    }
    guard items.isEmpty else {
      subject = .keychain(items)
      return
    }
    var matches = targets.flatMap { target in
      target.container.list().files.stores().filter { $0.entries.contains { isWanted($0.path, in: target.container) } }
        .map { (fullPath: target.container.root.appendingPath($0.path), store: $0, target: target) }
    }
    if let exact = matches.first(where: { $0.fullPath == path }) { matches = [exact] }
    guard let match = matches.first else {
      throw AuditError("\(input) has no file \(path); 'atrest ls' lists its files")
    }
    guard matches.count == 1 else {
      let choices = matches.prefix(5).map(\.fullPath).joined(separator: ", ")
      throw AuditError("\(matches.count) files match \(path); name one by its full path: \(choices)")
    }
    subject = .file(match.store, of: match.target, among: targets)
  }

  /// Calls `print` for each value, and returns what could not be decoded.
  package func show(print: @escaping (Line) -> Void) throws -> [ReadProblem] {
    let context = audit.readContext()
    func walker(leading: [OwnedStep]) -> StoreWalker {
      let picker = LeafPicker(leading: leading) {
        print(Line(location: $0.trail.location, value: $0.text, isDeleted: $0.isDeleted))
      }
      return StoreWalker(context: context, visitor: picker)
    }
    // One job, for the large stack. Without workers in the context, parts run in order.
    return try WorkerPool.run(jobs: 1) { _ in
      switch subject {
      case .keychain(let items):
        items.flatMap { walker(leading: [$0.step]).walk($0) }
      case .file(let store, let target, let all):
        walker(leading: context.registry.leadingSteps(for: store)).walkUnlocking(
          store, of: target, among: all, audit: audit)
      }
    }
  }

  /// The file as a PNG, if it is a snapshot or another picture.
  package func png() throws -> [UInt8] {
    guard case .file(let store, _, _) = subject else { throw AuditError("keychain items are no picture") }
    do { return try store.main.picture().png() } catch { throw AuditError("\(store.path): \(error)") }
  }
}

extension Entry {
  func picture() throws -> Picture {
    let buffer = try load()
    return try withExtendedLifetime(buffer) { try Picture(buffer.bytes) }
  }
}
