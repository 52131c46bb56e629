import AtRestSupport

/// All that a reader sees of an audit. It hands values to the sink, which has each searched and then decoded further.
///
/// One sink serves one thread. `Shorthand.swift` has the usual combinations of its members.
package final class ValueSink {
  /// What is worth a reader's trouble.
  package struct Wants {
    /// Numbers, written out as text.
    package let numbers: Bool
    /// Values that are only ever shown and cannot hold a secret, such as `true` or a date.
    package let leaves: Bool
    // What a `SievingVisitor` has said.
    let everyNumber: Bool
    let shapes: Bool
  }

  /// What is true of the values that are handed over within some code.
  package enum Scope {
    /// They are no longer part of the store's live data. Damage is to be expected there, and is no gap.
    case deleted
    /// Their decoding may be a coincidence, so damage in them is no gap.
    case guess
    /// Their record may be a coincidence in other data, so random bytes in it are not said to look encrypted.
    case carved
    /// They lie one format further down. Past the limit on layers they are a gap, and are not read.
    case layer
  }

  package let wants: Wants
  package let budget: Budget
  package let memory: ScratchMemory
  package let formats: ReaderTable
  /// For a format that holds files or streams, or that needs its store's key.
  package var files: FileWalker { FileWalker(sink: self) }
  /// For a format that can tell live bytes from freed ones.
  package var live: LiveData { LiveData(sink: self) }

  let context: ReadContext
  let visitor: any ValueVisitor
  /// The same visitor, if values may be passed over.
  let sievingVisitor: (any SievingVisitor)?
  let names = NameCache()
  let cursor = Cursor()
  let undecoded: UndecodedContent
  var store = StoreState()
  let startOfStore = ByteBuffer()
  /// Asked for every value.
  @exclusivity(unchecked) private(set) var hasValueKeys = false

  package init(context: ReadContext, visitor: any ValueVisitor) {
    self.context = context
    self.visitor = visitor
    sievingVisitor = context.sieves ? visitor as? any SievingVisitor : nil
    wants = Wants(
      numbers: visitor.wantsNumbers, leaves: visitor.wantsLeaves, everyNumber: sievingVisitor?.wantsEveryNumber ?? true,
      shapes: sievingVisitor?.wantsShapes ?? true)
    budget = Budget(limits: context.limits, cancellation: context.cancellation)
    memory = ScratchMemory(limit: context.limits.bufferBytes, largeBuffers: context.largeBuffers)
    // Tables of its own, because threads that retain one shared object slow each other down.
    formats = ReaderTable(context.registry.readers)
    undecoded = UndecodedContent(includesEveryPicture: context.registry.readsEveryPicture)
  }

  /// Forgets the last store.
  func start(with keys: StoreKeys) {
    store = StoreState()
    startOfStore.removeAll()
    store.keys = keys
    hasValueKeys = !keys.values.isEmpty
  }

  /// Runs `body` one step further along the trail.
  package func at(_ step: Step, _ body: () throws -> Void) throws {
    let depth = cursor.trail.count
    try budget.spend(visited: 0)
    try cursor.push(step)
    defer { cursor.unwind(toDepth: depth) }
    try body()
  }

  /// Runs `body`, which hands over the value of a cookie.
  package func within(_ cookie: Cookie, _ body: () throws -> Void) rethrows {
    let outer = cursor.cookie
    cursor.cookie = cookie
    defer { cursor.cookie = outer }
    try body()
  }

  /// Hands over a value, and decodes it by its content.
  package func visit(_ value: Value) throws {
    try opening(value) { try ValueDecoder(sink: self).decode(value, store: nil) }
  }

  /// Hands over a value that the caller decodes itself in `contents`, such as a database page.
  /// A match in it is reported here only if nothing in `contents` explains it.
  package func visit(_ value: Value, contents: () throws -> Void) throws {
    try opening(value, contents)
  }

  /// Hands over a value that is of no known format, such as what follows a reader's own data, and salvages it.
  package func visit(salvaging value: Value, isText: Bool) throws {
    try visit(value) { try salvage(value, isText: isText) }
  }

  /// A quick test of whether plain text may match anything, for a reader that must work to say where it belongs.
  package func mayWant(_ text: Bytes) -> Bool { visitor.mayWant(text) }

  /// Looks for text, encoded runs and compressed streams in a value that is being visited, and is of no known format.
  package func salvage(_ value: Value, isText: Bool) throws {
    if wants.leaves { visitor.leaf(value, at: cursor) }
    if isText {
      try TextDecoder(sink: self).read(value)
    } else {
      try Carver(sink: self).read(value)
    }
  }

  package func within(_ scope: Scope, _ body: () throws -> Void) throws {
    let outer = cursor.marks
    defer { cursor.marks = outer }
    switch scope {
    case .deleted:
      cursor.marks.isDeleted = true
    case .guess:
      cursor.marks.isGuess = true
    case .carved:
      cursor.marks.isCarved = true
    case .layer:
      guard outer.layers < budget.limits.layers else { return reportTooManyLayers() }
      cursor.marks.layers += 1
    }
    try body()
  }

  /// Lists a gap at the current place, and carries on.
  package func report(_ error: ReadError) {
    if error.reason == .damaged && (cursor.isGuess || cursor.isDeleted) { return }
    store.add(ReadProblem(error: error, trail: cursor.trail.prefix(8).map(OwnedStep.init)))
  }

  /// Runs `body` for each part of the value being read, side by side where that is possible.
  ///
  /// A `ReadError` from one part is a gap, and the other parts are still read. The split must not depend on the number
  /// of threads, or the results would.
  package func inParallel(parts: Int, storedSizeOfEach size: Int, _ body: Parts.Body) throws {
    try Parts(count: parts, storedSizeOfEach: size).read(with: self, body)
  }

  @inline(__always) private func opening(_ value: Value, _ contents: () throws -> Void) throws {
    let outer = cursor.openValue
    // Opened before it is paid for, so that raw bytes are searched even when the budget is spent.
    let handle = visitor.open(value, at: cursor)
    cursor.openValue = handle
    defer {
      cursor.openValue = outer
      if handle != nil { visitor.close(at: cursor) }
    }
    try budget.spend(visited: value.bytes.count)
    try contents()
  }

  @inline(never) private func reportTooManyLayers() {
    report(ReadError(.limit, "more than \(budget.limits.layers) nested layers (--max-depth raises the limit)"))
  }
}
