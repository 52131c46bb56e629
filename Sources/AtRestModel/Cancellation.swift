import Synchronization

/// Lets any thread stop an audit. It stays cancelled, so make one for each run.
public final class Cancellation: Sendable {
  private let flag = Atomic(false)

  public init() {}

  public func cancel() { flag.store(true, ordering: .relaxed) }

  public var isCancelled: Bool { flag.load(ordering: .relaxed) }

  package func check() throws {
    if isCancelled { throw CancellationError() }
  }
}
