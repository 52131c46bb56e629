import Foundation

/// Ends the run cleanly on Ctrl-C.
enum Interruption {
  private static let lock = NSLock()
  nonisolated(unsafe) private static var sources: [any DispatchSourceSignal] = []
  nonisolated(unsafe) private static var cleanUp: (() -> Void)?

  static func install() {
    // These then show as errors from `write`, which are reported like any other.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    sources = [SIGINT, SIGTERM, SIGHUP].compactMap { number in
      // A signal that the caller ignores, as nohup does, stays ignored.
      guard unsafeBitCast(signal(number, SIG_IGN), to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self) else {
        return nil
      }
      let source = DispatchSource.makeSignalSource(signal: number)
      source.setEventHandler { end(by: number) }
      source.resume()
      return source
    }
  }

  /// Runs `body`, and `undo` if the run is interrupted meanwhile.
  static func undoing<Result>(_ undo: @escaping () -> Void, during body: () throws -> Result) rethrows -> Result {
    lock.withLock { cleanUp = undo }
    defer { lock.withLock { cleanUp = nil } }
    return try body()
  }

  private static func end(by number: Int32) {
    // Never unlocked, so that the main thread cannot go on to another step.
    lock.lock()
    cleanUp?()
    Console.note((Console.isTerminal(STDERR_FILENO) ? "\r\u{1B}[K" : "") + "atrest: interrupted\n")
    _exit(128 + number)
  }
}
