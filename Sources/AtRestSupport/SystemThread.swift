import Foundation

/// A running thread. Foundation's `Thread` does not say when it cannot start, and Dispatch then waits for ever.
package struct SystemThread {
  package struct StartError: Error, CustomStringConvertible {
    let code: Int32

    package var description: String {
      "cannot start a thread (\(String(cString: strerror(code)).lowercased())); raise the limit on memory or on "
        + "processes (ulimit -v, ulimit -u)"
    }
  }

  private final class Work {
    let body: @Sendable () -> Void

    init(_ body: @escaping @Sendable () -> Void) {
      self.body = body
    }
  }

  private let handle: pthread_t

  @discardableResult package init(stackSize: Int = 512 << 10, _ body: @escaping @Sendable () -> Void) throws {
    // A thread whose stack only just fits would crash at its first allocations, so room for those is held back for now.
    let room = stackSize / 4
    let reserve = mmap(nil, room, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0)
    guard reserve != MAP_FAILED else { throw StartError(code: errno) }
    defer { munmap(reserve, room) }
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, stackSize)
    #if canImport(Darwin)
      var handle: pthread_t?
    #else
      var handle = pthread_t()
    #endif
    let work = Unmanaged.passRetained(Work(body))
    let code = pthread_create(
      &handle, &attributes,
      { argument in
        // Darwin declares the argument as never nil, and Linux does not.
        if let work = argument as UnsafeMutableRawPointer? {
          Unmanaged<Work>.fromOpaque(work).takeRetainedValue().body()
        }
        return nil
      }, work.toOpaque())
    guard code == 0, let started = handle as pthread_t? else {
      work.release()
      throw StartError(code: code)
    }
    self.handle = started
  }

  /// Waits for its end, and frees its stack.
  package func join() { pthread_join(handle, nil) }
}
