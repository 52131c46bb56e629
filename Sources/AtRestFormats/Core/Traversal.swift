import AtRestModel
import AtRestSupport

/// A problem that a traversal met, and where.
package struct ReadProblem: Sendable {
  package let error: ReadError
  package let trail: [OwnedStep]
}

/// Walks one store at a time. Readers hand it values; it shows each to the visitor and then decodes it further.
package final class Traversal {
  package static let deepestTrail = Trail.capacity
  /// A store's further problems add nothing for a reader of the report.
  private static let mostProblemsOfAKind = 5

  package let context: ReadContext
  let registry: FormatRegistry
  let visitor: any ValueVisitor
  /// Whether `integer` and `real` do anything. A reader may skip the work of reading numbers if not.
  package let wantsNumbers: Bool
  let wantsLeaves: Bool
  private let wantsEveryValue: Bool
  // Copied out of the context, because threads that retain one shared object slow each other down.
  let readers: ReaderTable
  let undecoded: UndecodedContent
  let mostLayers: Int

  // These are touched for every value, where run-time exclusivity checks would cost more than the work.
  @exclusivity(unchecked) package private(set) var trail = Trail()
  @exclusivity(unchecked) var budget: Budget
  @exclusivity(unchecked) var layers = 0
  @exclusivity(unchecked) var buffers = ScratchBuffers()
  /// The visitor's handle for the innermost value that a reader is at work on.
  @exclusivity(unchecked) package internal(set) var currentHandle: Int?
  /// Bytes in which the visitor has said that there is nothing for it, so that it need not hear of any piece of them.
  @exclusivity(unchecked) private var cleanBytes = Bytes.empty
  /// Whether the current value is no longer part of the store's live data.
  @exclusivity(unchecked) package private(set) var isDeleted = false
  /// Whether the current value comes from a decoding that may be a coincidence.
  @exclusivity(unchecked) package private(set) var isGuess = false
  /// Whether the current value comes from the base64 of a private key in PEM.
  @exclusivity(unchecked) var isInKeyArmor = false

  /// About the store that is being walked, or was last.
  package internal(set) var remarks = StoreRemarks()
  var storeKey: StoreKey?
  /// Where a short encoded run is decoded to see whether it is worth a visit.
  let trialBuffer = ByteBuffer()
  private(set) lazy var wholeInflater = WholeInflater()
  var problems: [ReadProblem] = []
  var largeBytesHeld = 0

  package init(context: ReadContext, visitor: any ValueVisitor) {
    self.context = context
    self.visitor = visitor
    registry = context.registry
    wantsNumbers = visitor.wantsNumbers
    wantsLeaves = visitor.wantsLeaves
    wantsEveryValue = visitor.wantsEveryValue
    readers = ReaderTable(context.registry.readers)
    undecoded = UndecodedContent(includesEveryPicture: context.registry.readsEveryPicture)
    mostLayers = context.limits.layers
    budget = Budget(storedSize: 0, limits: context.limits)
  }

  deinit { trail.deallocate() }

  /// A traversal at the same place, for another thread.
  func fork(storedSize: Int) -> Traversal {
    let fork = Traversal(context: context, visitor: visitor.fork())
    for step in trail { _ = fork.trail.push(step) }
    (fork.layers, fork.isDeleted, fork.isGuess) = (layers, isDeleted, isGuess)
    fork.currentHandle = 0
    fork.budget = Budget(storedSize: storedSize, limits: context.limits)
    return fork
  }

  // MARK: The trail

  /// Runs `body` one step further along the trail.
  @inline(__always) package func at(_ step: Step, _ body: () throws -> Void) throws {
    let depth = trail.endIndex
    try push(step)
    defer { trail.truncate(to: depth) }
    try body()
  }

  /// For a reader that does not recurse. It must `unwind` before it returns or throws.
  @inline(__always) package func push(_ step: Step) throws {
    try budget.visit(byteCount: 0)
    guard trail.push(step) else { throw Self.tooDeep() }
  }

  /// The key that the current value is directly under, or whose array it is in.
  package var nameOfValue: Step? {
    var index = trail.count &- 1
    if index > 0 && trail[index].role == .index { index &-= 1 }
    return index >= 0 && trail[index].role == .key ? trail[index] : nil
  }

  package func unwind(toDepth depth: Int) {
    trail.truncate(to: depth)
  }

  @inline(never) private static func tooDeep() -> ReadError {
    ReadError(.limit, "nested more than \(deepestTrail) levels deep")
  }

  /// Marks what `body` hands over as deleted. Damage is to be expected there, and is no gap.
  package func deleted(_ body: () throws -> Void) rethrows {
    let before = isDeleted
    isDeleted = true
    defer { isDeleted = before }
    try body()
  }

  /// Marks what `body` hands over as possibly a coincidence, so that damage in it is no gap.
  @inline(__always) package func guessing(if isUncertain: Bool = true, _ body: () throws -> Void) rethrows {
    let before = isGuess
    isGuess = before || isUncertain
    defer { isGuess = before }
    try body()
  }

  // MARK: Values

  @inline(__always) package func text(_ bytes: Bytes) throws { try visit(Value(bytes, .text)) }
  @inline(__always) package func data(_ bytes: Bytes) throws { try visit(Value(bytes, .bytes)) }

  /// Hands over text that is not UTF-8.
  package func text(_ bytes: Bytes, encoding: TextEncoding) throws {
    try decoded(as: .text) { encoding.transcode(bytes, into: $0) }
  }

  /// Hands over the name in a dictionary entry's step, and then runs `body` at that step for the entry's value.
  @inline(__always) package func entry(_ step: Step, _ body: () throws -> Void) throws {
    try at(step) {
      try visit(Value(step.name, .key))
      try body()
    }
  }

  package func integer(_ number: some BinaryInteger) throws {
    guard wantsNumbers else { return }
    try (Int(exactly: number)?.description ?? String(number)).withBytes { try visit(Value($0, .number)) }
  }

  package func real(_ number: Double) throws {
    guard wantsNumbers else { return }
    if let whole = Int64(exactly: number) { return try integer(whole) }
    try number.description.withBytes { try visit(Value($0, .number)) }
  }

  /// Hands over what `fill` writes to a scratch buffer.
  @inline(__always) package func decoded(as kind: Value.Kind = .bytes, _ fill: (ByteBuffer) throws -> Void) throws {
    try withBuffer { buffer in
      try fill(buffer)
      try budget.decode(byteCount: buffer.count)
      try visit(Value(buffer.bytes, kind))
    }
  }

  /// Hands over a value, and decodes it by its content.
  @inline(__always) package func visit(_ value: Value) throws {
    try visit(value) { try decode(value, store: nil) }
  }

  /// Hands over a value that the caller decodes itself in `contents`, such as a database page.
  /// A match in it is reported here only if nothing in `contents` explains it.
  @inline(__always) package func visit(_ value: Value, contents: () throws -> Void) throws {
    let (outerHandle, outerClean) = (currentHandle, cleanBytes)
    // Opened before it is paid for, so that raw bytes are searched even when the budget is spent.
    currentHandle = outerClean.isEmpty || outerClean.offset(of: value.bytes) == nil ? open(value) : nil
    let isOpen = currentHandle != nil
    defer {
      (currentHandle, cleanBytes) = (outerHandle, outerClean)
      if isOpen { closeValue() }
    }
    try budget.visit(byteCount: value.bytes.count)
    try contents()
  }

  private func open(_ value: Value) -> Int? {
    let handle = visitor.open(value, in: self)
    if !wantsEveryValue && (handle == nil || visitor.isOpenValueClean) { cleanBytes = value.bytes }
    return handle
  }

  func closeValue() { visitor.close(in: self) }

  /// Pays for work that hands over no value, such as following references.
  package func spend(byteCount: Int) throws { try budget.visit(byteCount: byteCount) }

  /// Says that every live value has been handed over, so a match anywhere else in the format's bytes was deleted.
  /// That is true only if they were handed over within `keepingSpansLive`.
  package func liveValuesAreComplete() {
    if let currentHandle { visitor.liveValuesAreComplete(inValue: currentHandle) }
  }

  // MARK: Problems

  /// Lists a gap at the current place, and carries on.
  package func report(_ error: ReadError) {
    if error.reason == .damaged && (isGuess || isDeleted) { return }
    record(ReadProblem(error: error, trail: trail.prefix(8).map(OwnedStep.init)))
  }

  /// Runs `body`, and lists its `ReadError` as a gap so that the caller can go on to the next part.
  /// Returns whether there was none.
  @discardableResult package func tolerating(_ body: () throws -> Void) throws -> Bool {
    do {
      try body()
      return true
    } catch let error as ReadError {
      report(error)
      return false
    }
  }

  func record(_ problem: ReadProblem) {
    let alike = problems.filter { $0.error.reason == problem.error.reason }
    if alike.count < Self.mostProblemsOfAKind, !alike.contains(where: { $0.error == problem.error }) {
      problems.append(problem)
    }
  }
}
