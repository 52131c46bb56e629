import AtRestReading
import AtRestSources
import AtRestSupport

/// One item of an input, which can be walked as often as a view needs.
final class ViewedFile {
  typealias MakeVisitor = (_ leading: [OwnedStep]) -> any ValueVisitor

  let item: InputItem
  /// Of the last walk.
  private(set) var problems: [ReadProblem] = []
  private let context: ReadContext
  private let keyRings: ViewedKeys

  private lazy var leading = item.store.map(context.registry.leadingSteps) ?? []
  private(set) lazy var keys = item.store.map { keyRings.keys(for: $0, in: item.target) } ?? StoreKeys()

  init(_ item: InputItem, keys: ViewedKeys, context: ReadContext) {
    self.item = item
    keyRings = keys
    self.context = context
  }

  /// Walks its content, and its link target, comment and extended attributes.
  func walk(_ makeVisitor: MakeVisitor) {
    problems = []
    if let store = item.store {
      let walker = walker(makeVisitor(leading))
      problems += walker.walk(store, keys: keys)
      problems += item.target.problemsOfShutValues(in: walker.summary)
    }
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
}
