import AtRestModel
import AtRestSupport
import Foundation

/// What all the walks of one run share.
package final class ReadContext: Sendable {
  package let registry: FormatRegistry
  package let limits: Limits
  package let cancellation: Cancellation
  let workers: WorkerPool?
  /// False for the plain walk, which has no `Sieve`.
  let sieves: Bool
  /// Held by the one thread that has large buffers. Others wait rather than give up, so that results do not
  /// depend on timing.
  let largeBuffers = NSLock()

  package init(
    registry: FormatRegistry, limits: Limits = Limits(), cancellation: Cancellation = Cancellation(),
    workers: WorkerPool? = nil, sieves: Bool = true
  ) {
    self.registry = registry
    self.limits = limits
    self.cancellation = cancellation
    self.workers = workers
    self.sieves = sieves
  }
}
