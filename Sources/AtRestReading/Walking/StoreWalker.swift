import AtRestSupport

/// Walks one store at a time, on one thread, and shows each of its values to a visitor.
package struct StoreWalker {
  package static let keptStart = 512

  private let sink: ValueSink

  package init(context: ReadContext, visitor: any ValueVisitor) {
    sink = ValueSink(context: context, visitor: visitor)
  }

  /// About the store that was walked last.
  package var summary: StoreSummary { sink.store.summary }
  /// The first bytes of its file, until the next walk. Empty for a file that was too large to be read whole.
  package var startOfStore: Bytes { sink.startOfStore.bytes }

  /// Walks a store on a fresh budget, and returns what got in the way.
  package func walk(_ store: Store, keys: StoreKeys = StoreKeys()) -> [ReadProblem] {
    walk(storedSize: store.storedSize) { sink in
      sink.start(with: keys)
      try sink.context.registry.name(of: store).withBytes { name in
        sink.cursor.nameOfStore = name
        defer { sink.cursor.nameOfStore = nil }
        try sink.files.read(store, isOnDisk: true)
      }
    }
  }

  /// Walks one value, such as a file's name, on a fresh budget.
  package func walk(_ value: Value) -> [ReadProblem] {
    walk(storedSize: value.bytes.count) { try $0.visit(value) }
  }

  /// Walks whatever `body` hands over, on a fresh budget.
  package func walk(storedSize: Int, _ body: (ValueSink) throws -> Void) -> [ReadProblem] {
    sink.budget.renew(storedSize: storedSize)
    sink.start(with: StoreKeys())
    do {
      try sink.context.cancellation.check()
      try body(sink)
    } catch {
      sink.report(ReadError(error))
    }
    sink.store.summary.opaque.finish()
    return sink.store.problems
  }
}
