import Foundation

/// A fixed set of threads that run the items of nested loops.
///
/// Dispatch offers neither a cap on threads nor a stack large enough for deeply nested input.
package final class WorkerPool: @unchecked Sendable {
  private final class Loop {
    let serial: Int
    let count: Int
    var body: ((Int) -> Void)?
    var started = 0
    var finished = 0

    init(serial: Int, count: Int, body: @escaping (Int) -> Void) {
      self.serial = serial
      self.count = count
      self.body = body
    }
  }

  private static let stackSize = 64 << 20
  private static let batchSize = 64
  private static let batchesAtOnce = 64

  /// Guards everything below, and every loop's state.
  private let condition = NSCondition()
  /// The loops with items still to start, oldest first.
  private var open: [Loop] = []
  private var lastSerial = 0
  /// A thread ends when its number is no longer below this.
  private var wantedThreads = Int.max

  private init() {}

  /// Runs `body` on one of `jobs` new threads, or of fewer if the system refuses some, and ends them when it returns.
  /// The caller waits meanwhile, so `body` runs beside nothing of the caller's and need not be `Sendable`.
  ///
  /// - Throws: `SystemThread.StartError` if none can start.
  package static func run<Value>(jobs: Int, _ body: (WorkerPool) throws -> Value) throws -> Value {
    let pool = WorkerPool()
    var threads: [SystemThread] = []
    defer { pool.end(&threads, keeping: 0) }
    do {
      for number in 0..<max(1, jobs) {
        threads.append(
          try SystemThread(stackSize: stackSize) { pool.help(loopsFrom: 0) { number >= pool.wantedThreads } })
      }
    } catch {
      guard !threads.isEmpty else { throw error }
      // They have used up what the work needs too: memory, or the right to start a program.
      pool.end(&threads, keeping: max(1, threads.count / 2))
    }
    var outcome: Result<Value, any Error>?
    pool.submit(count: 1, takingPart: false) { _ in outcome = Result { try body(pool) } }
    guard let outcome else { preconditionFailure("a loop returns only when its items have run") }
    return try outcome.get()
  }

  private func end(_ threads: inout [SystemThread], keeping count: Int) {
    condition.withLock {
      wantedThreads = count
      condition.broadcast()
    }
    while threads.count > count { threads.removeLast().join() }
  }

  /// Calls `transform` for each index, on this thread and any idle one, and returns the results in order.
  package func map<Value: Sendable>(_ count: Int, _ transform: @Sendable (Int) -> Value) -> [Value] {
    var results = [Value?](repeating: nil, count: count)
    results.withUnsafeMutableBufferPointer { slots in
      submit(count: count, takingPart: true) { [slots] index in slots[index] = transform(index) }
    }
    return results.compactMap { $0 }
  }

  /// The same, for items that are too small to be handed out singly, and that each may give several results.
  package func flatMap<Item: Sendable, Value: Sendable>(
    batchesOf items: [Item], _ transform: @Sendable (ArraySlice<Item>) -> [Value]
  ) -> [Value] {
    var values: [Value] = []
    values.reserveCapacity(items.count)
    // A few batches at a time, so that the results are not all held twice.
    let size = Self.batchSize
    for start in stride(from: 0, to: items.count, by: size * Self.batchesAtOnce) {
      let some = items.dropFirst(start).prefix(size * Self.batchesAtOnce)
      for batch in map((some.count + size - 1) / size, { transform(some.dropFirst($0 * size).prefix(size)) }) {
        values += batch
      }
    }
    return values
  }

  private func submit(count: Int, takingPart: Bool, _ body: (Int) -> Void) {
    guard count > 0 else { return }
    withoutActuallyEscaping(body) { body in
      let loop = condition.withLock {
        lastSerial += 1
        let loop = Loop(serial: lastSerial, count: count, body: body)
        open.append(loop)
        condition.broadcast()
        return loop
      }
      // Older loops are left alone: one of their items could keep this caller long after its own loop is done.
      help(loopsFrom: takingPart ? loop.serial : .max) { loop.finished == count }
      condition.withLock { loop.body = nil }
    }
  }

  private func help(loopsFrom serial: Int, until isDone: () -> Bool) {
    condition.lock()
    defer { condition.unlock() }
    while !isDone() {
      // The newest loop is the innermost, and finishing it first keeps the fewest files open.
      guard let loop = open.first(where: { $0.serial == serial }) ?? open.last, loop.serial >= serial else {
        condition.wait()
        continue
      }
      runNextItem(of: loop)
      loop.finished += 1
      if loop.finished == loop.count { condition.broadcast() }
    }
  }

  /// Kept out of line so that its reference to the body is gone before the item counts as finished.
  @inline(never) private func runNextItem(of loop: Loop) {
    let (index, body) = (loop.started, loop.body)
    loop.started += 1
    if loop.started == loop.count { open.removeAll { $0 === loop } }
    condition.unlock()
    body?(index)
    condition.lock()
  }
}
