/// Spreading one large store over several threads.
extension Traversal {
  /// Parts smaller than this are not worth a thread, and could multiply the budget's floor.
  package static let smallestParallelPart = 4 << 20

  /// Runs `body` for each part of the value being read, side by side where that is possible.
  ///
  /// `body` must use the traversal that it is given and share no mutable state. A `ReadError` from one part is a gap,
  /// and the other parts are still read. The split must not depend on the number of threads, or the results would.
  package func inParallel(parts: Int, storedSizeOfEach size: Int, _ body: (Int, Traversal) throws -> Void) throws {
    // A fork would wait for ever for the large buffers that its parent holds.
    let canFork = parts > 1 && size >= Self.smallestParallelPart && layers <= 1 && largeBytesHeld == 0
    guard canFork, let workers = context.workers else {
      for part in 0..<max(0, parts) { try tolerating { try body(part, self) } }
      return
    }
    let outcomes = workers.map(parts) { part in
      let fork = fork(storedSize: size)
      do { try body(part, fork) } catch { fork.report(ReadError(error)) }
      return (visitor: fork.visitor, problems: fork.problems)
    }
    for outcome in outcomes {
      visitor.join(outcome.visitor)
      outcome.problems.forEach(record)
    }
  }
}
