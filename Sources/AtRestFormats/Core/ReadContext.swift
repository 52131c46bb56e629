import AtRestModel
import AtRestSupport
import Foundation

/// What all the traversals of one run share.
package final class ReadContext: Sendable {
  package let registry: FormatRegistry
  package let limits: Limits
  let workers: WorkerPool?
  /// Held by the one traversal that has large buffers. Others wait rather than give up, so that results do not
  /// depend on timing.
  let largeBuffers = NSLock()

  package init(registry: FormatRegistry = .standard, limits: Limits = Limits(), workers: WorkerPool? = nil) {
    self.registry = registry
    self.limits = limits
    self.workers = workers
  }
}
