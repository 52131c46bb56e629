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

  /// Guards everything below, and every loop's state.
  private let condition = NSCondition()
  /// The loops with items still to start, oldest first.
  private var open: [Loop] = []
  private var lastSerial = 0
  private var isShutDown = false

  private init() {}

  /// Runs `body` on one of `jobs` new threads, and ends them all when it returns.
  package static func run<Value>(jobs: Int, _ body: (WorkerPool) throws -> Value) throws -> Value {
    let pool = WorkerPool()
    var outcome: Result<Value, any Error>?
    for _ in 0..<max(1, jobs) {
      let thread = Thread { pool.help(loopsFrom: 0) { pool.isShutDown } }
      thread.stackSize = stackSize
      thread.start()
    }
    pool.submit(count: 1, takingPart: false) { _ in outcome = Result { try body(pool) } }
    pool.condition.withLock {
      pool.isShutDown = true
      pool.condition.broadcast()
    }
    guard let outcome else { preconditionFailure("a loop returns only when its items have run") }
    return try outcome.get()
  }

  /// Calls `transform` for each index, on this thread and any idle one, and returns the results in order.
  package func map<Value>(_ count: Int, _ transform: (Int) -> Value) -> [Value] {
    var results = [Value?](repeating: nil, count: count)
    results.withUnsafeMutableBufferPointer { slots in
      submit(count: count, takingPart: true) { [slots] index in slots[index] = transform(index) }
    }
    return results.compactMap { $0 }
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
