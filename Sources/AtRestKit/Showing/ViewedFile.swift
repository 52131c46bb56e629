import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// One item of an input, which can be walked as often as a view needs.
final class ViewedFile {
  typealias MakeVisitor = (_ leading: [OwnedStep]) -> any ValueVisitor

  let item: InputItem
  /// Of the last walk.
  private(set) var problems: [ReadProblem] = []
  private let audit: Audit
  private let context: ReadContext
  private let others: [AuditTarget]

  private lazy var leading = item.store.map(context.registry.leadingSteps) ?? []

  /// Of an encrypted store: the one that was given, or that lies among its app's values.
  private(set) lazy var key: StoreKey? = {
    guard let store = item.store, let lock = try? FileKind(of: store, limits: audit.limits).lock else { return nil }
    var own = KeyRing(of: item.target, among: others, audit: audit)
    if let key = own.key(for: lock) { return key }
    let around = enclosingContainer
    var outer = around.first.map { KeyRing(of: $0, among: around, audit: audit) }
    return outer?.key(for: lock)
  }()

  /// `others` are all the containers of its input.
  init(_ item: InputItem, among others: [AuditTarget], audit: Audit, context: ReadContext) {
    self.item = item
    self.others = others
    self.audit = audit
    self.context = context
  }

  /// Walks its content, and its link target, comment and extended attributes.
  func walk(_ makeVisitor: MakeVisitor) {
    problems = []
    if let store = item.store { problems += walker(makeVisitor(leading)).walk(store, keys: StoreKeys(store: key)) }
    for keychainItem in item.keychainItems {
      problems += walker(makeVisitor([keychainItem.step])).walk(keychainItem)
    }
    // Few files have any, and a walker is not free.
    if let read = item.annotations, (try? read().isEmpty) != true {
      problems += walker(makeVisitor([])).walk(annotations: read)
    }
  }

  /// Walks its name, as the value that a finding of a file name is in.
  func walkName(_ makeVisitor: MakeVisitor) {
    // A seed can run across slashes, and be in the name of the input itself.
    let path = item.fullPath.isEmpty ? item.target.inputName : item.fullPath
    _ = walker(makeVisitor([.fileName])).walk(storedSize: path.utf8.count) { sink in
      try path.withBytes { bytes in
        try sink.visit(Value(bytes, .id))
        try sink.visit(Value(bytes.from(bytes.skipBack(from: bytes.count) { $0 != "/" }), .key))
      }
    }
  }

  private func walker(_ visitor: any ValueVisitor) -> StoreWalker { StoreWalker(context: context, visitor: visitor) }

  /// For an input that is only a part of a container on this computer.
  private var enclosingContainer: [AuditTarget] {
    guard let root = HostFolder.container(around: audit.inputs[0])?.root else { return [] }
    return (try? AuditScope(audit).targets(in: root)) ?? []
  }
}
