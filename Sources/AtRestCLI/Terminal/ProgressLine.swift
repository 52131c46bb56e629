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
  private let start = ContinuousClock.now

  /// Nil where standard error is no terminal.
  init?() {
    guard Console.isTerminal(STDERR_FILENO) else { return nil }
    draw(after: 1)
  }

  func update(_ progress: Audit.Progress) {
    let text =
      "\(progress.filesDone.counting("file")), \(progress.bytesDone.byteSize) of \(progress.bytesListed.byteSize)"
    state.withLock { $0.text = "Searching: \(text)" }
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
        Console.note("\r\u{1B}[K\(state.text), \((ContinuousClock.now - start).components.seconds) s")
        state.isShown = true
        draw(after: 0.2)
      }
    }
  }
}
