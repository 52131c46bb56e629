import AtRestSupport

/// One large value, split so that several threads can read it.
package struct Parts {
  /// Reads the part with an index into the sink that it is given.
  package typealias Body = @Sendable (_ part: Int, _ sink: ValueSink) throws -> Void

  /// Parts smaller than this are not worth a thread, and could multiply the budget's floor.
  package static let smallestSize = 4 << 20

  let count: Int
  let storedSizeOfEach: Int

  func read(with sink: ValueSink, _ body: Body) throws {
    let isWorthThreads = count > 1 && storedSizeOfEach >= Self.smallestSize && sink.cursor.marks.layers <= 1
    // A part would wait for ever for the large buffers that its parent holds.
    if isWorthThreads, sink.memory.largeBytesHeld == 0, let workers = sink.context.workers,
      let visitor = sink.visitor as? any ForkingVisitor
    {
      let makeFork = visitor.forks()
      var parts = 0..<count
      while !parts.isEmpty {
        let next = parts.prefix(visitor.mostPartsAtOnce)
        read(next, with: sink, forking: visitor, by: makeFork, on: workers, body)
        parts.removeFirst(next.count)
      }
      return
    }
    for part in 0..<max(0, count) { try sink.tolerating { try body(part, sink) } }
  }

  private func read(
    _ parts: Range<Int>, with sink: ValueSink, forking visitor: any ForkingVisitor,
    by makeFork: @Sendable () -> any ForkingVisitor, on workers: WorkerPool, _ body: Body
  ) {
    let context = sink.context
    let steps = Array(sink.cursor.trail)
    let marks = sink.cursor.marks
    let keys = sink.store.keys
    let results = workers.map(parts.count) { index in
      let fork = makeFork()
      let partSink = ValueSink(context: context, visitor: fork)
      partSink.budget.renew(storedSize: storedSizeOfEach)
      partSink.start(with: keys)
      partSink.cursor.marks = marks
      partSink.cursor.openValue = 0
      do {
        for step in steps { try partSink.cursor.push(step) }
        try body(parts.lowerBound + index, partSink)
      } catch {
        partSink.report(ReadError(error))
      }
      return (seen: fork.finishPart(), state: partSink.store, pictures: partSink.undecoded.unreadPictures)
    }
    for result in results {
      visitor.join(result.seen)
      sink.undecoded.add(unreadPictures: result.pictures)
      sink.store.add(part: result.state)
    }
  }
}
