import Foundation

/// Objects that are costly to make and not thread-safe, so that there are only ever as many as are used at once.
package final class ObjectPool<Object>: @unchecked Sendable {
  private let lock = NSLock()
  private var idle: [Object] = []
  private let make: @Sendable () -> Object

  package init(_ make: @escaping @Sendable () -> Object) {
    self.make = make
  }

  package func withObject<Result>(_ body: (Object) throws -> Result) rethrows -> Result {
    let object = lock.withLock { idle.popLast() } ?? make()
    defer { lock.withLock { idle.append(object) } }
    return try body(object)
  }
}
