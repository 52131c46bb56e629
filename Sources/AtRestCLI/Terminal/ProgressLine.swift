import AtRestKit
import Foundation
import Synchronization

/// A line on the terminal that shows how far a run has got, once it has taken a second.
final class ProgressLine: Sendable {
  private struct State {
    var text = "Listing files"
    var isShown = false
    var isFinished = false
  }

  private let state = Mutex(State())
  private let began = ContinuousClock.now

  /// Nil where standard error is no terminal.
  init?() {
    guard Console.isTerminal(STDERR_FILENO) else { return nil }
  }

  func start() { draw(after: 1) }

  /// Keeps the line off the terminal while `body` uses it.
  func paused<Result: Sendable>(during body: () -> Result) -> Result {
    state.withLock { state in
      if state.isShown { Console.note("\r\u{1B}[K") }
      state.isShown = false
      return body()
    }
  }

  func update(_ progress: Audit.Progress) {
    let text =
      "\(progress.filesDone.counting("file")), \(progress.bytesDone.byteSize) of \(progress.bytesListed.byteSize)"
    state.withLock {
      $0.text = progress.isDerivingKey ? "Deriving the backup's key from its password" : "Searching: \(text)"
    }
  }

  func finish() {
    state.withLock { state in
      if state.isShown { Console.note("\r\u{1B}[K") }
      (state.isShown, state.isFinished) = (false, true)
    }
  }

  private func draw(after delay: Double) {
    DispatchQueue.global().asyncAfter(deadline: .now() + delay) { [self] in
      state.withLock { state in
        guard !state.isFinished else { return }
        Console.note("\r\u{1B}[K\(state.text), \((ContinuousClock.now - began).components.seconds) s")
        state.isShown = true
        draw(after: 0.2)
      }
    }
  }
}
