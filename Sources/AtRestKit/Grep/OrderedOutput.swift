import AtRestSupport
import Foundation

/// Runs jobs side by side, and hands on what they give in the order of the jobs, in bounded memory.
///
/// Only the earliest unfinished job streams. One that runs ahead keeps its items, and if they are too many it is run
/// again when its turn has come. It cannot simply wait, since it may hold what the earliest job needs.
final class OrderedOutput<Item: Sendable>: @unchecked Sendable {
  /// One run of one job.
  final class Turn {
    fileprivate var items: [Item] = []
    fileprivate var size = 0
    /// Whether the job will be run again, so that it may as well stop.
    private(set) var isPutOff = false
    private let index: Int
    private let output: OrderedOutput

    fileprivate init(_ index: Int, of output: OrderedOutput) {
      self.index = index
      self.output = output
    }

    /// `size` is about how many bytes the item takes.
    func add(_ item: Item, size: Int = 0) {
      guard !isPutOff else { return }
      items.append(item)
      self.size += size + 64
      guard self.size > OrderedOutput.mostOfOneJob, claim() else { return }
      items.forEach(output.receive)
      discard()
    }

    /// Drops the items that have not been handed on.
    func discard() {
      items = []
      size = 0
    }

    /// Returns whether all earlier jobs are done. If not, this one is put off until they are.
    func claim() -> Bool {
      if output.condition.withLock({ output.earliest != index }) {
        isPutOff = true
        discard()
      }
      return !isPutOff
    }
  }

  private static var mostOfOneJob: Int { 4 << 20 }
  private static var mostWaiting: Int { 16 << 20 }

  private let job: @Sendable (Int, Turn) -> Void
  private let receive: @Sendable (Item) -> Void
  /// Guards everything below.
  private let condition = NSCondition()
  private var earliest = 0
  private var waiting: [Int: Turn] = [:]
  private var waitingSize = 0

  /// `receive` is called on one thread at a time.
  init(job: @escaping @Sendable (Int, Turn) -> Void, receive: @escaping @Sendable (Item) -> Void) {
    self.job = job
    self.receive = receive
  }

  func run(jobs count: Int, on workers: WorkerPool) {
    _ = workers.map(count) { index in
      condition.withLock {
        while waitingSize > Self.mostWaiting && earliest != index { condition.wait() }
      }
      finish(attempt(index), at: index)
    }
  }

  private func attempt(_ index: Int) -> Turn {
    let turn = Turn(index, of: self)
    job(index, turn)
    return turn
  }

  private func finish(_ turn: Turn, at start: Int) {
    var next: Turn? = condition.withLock {
      guard earliest != start else { return turn }
      waiting[start] = turn
      waitingSize += turn.size
      return nil
    }
    var index = start
    while let turn = next {
      (turn.isPutOff ? attempt(index) : turn).items.forEach(receive)
      index += 1
      condition.withLock {
        earliest = index
        next = waiting.removeValue(forKey: index)
        waitingSize -= next?.size ?? 0
        condition.broadcast()
      }
    }
  }
}
