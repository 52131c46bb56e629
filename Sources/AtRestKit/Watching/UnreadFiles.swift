import AtRestSources
import AtRestSupport

/// The files of a watch that could not be read in full. One that is deleted or overwritten stays a gap, since no later
/// audit can read it.
struct UnreadFiles {
  struct File {
    let root: InputText
    var gaps: [JudgedContainer.Gap] = []
    var shut: [(path: InputText, place: Unmasked<ShutPlace>, isDoubtful: Bool)] = []
    fileprivate var since = -Double.infinity
    /// Nil for one that was there at the start.
    fileprivate var head: [UInt8]?
    fileprivate var identity: FileIdentity?
  }

  static let mostLost = 1000

  private var present: [InputText: File] = [:]
  private var lost: [InputText: File] = [:]
  private(set) var isFull = false

  mutating func start(with containers: [JudgedContainer]) { present = Self.files(in: containers) }

  /// `containers` are what the audit of these states gave.
  mutating func record(_ states: [FileState], holding containers: [JudgedContainer]) {
    let found = Self.files(in: containers)
    for state in states {
      let path = InputText(state.path)
      var file = state.isGone ? nil : found[path]
      // It shrank under the reader, and its next state follows.
      if !state.isSteady && file?.gaps.contains(where: { $0.reason == .unreadable }) == true { continue }
      let earlier = present[path]
      file?.since = earlier?.since ?? state.time
      file?.head = state.head
      file?.identity = state.identity
      present[path] = file

      // A briefer one is most likely the draft of a file that is still there.
      guard file == nil, var earlier, state.time - earlier.since >= Stay.briefSeconds else { continue }
      let wasHalfWritten = !state.isGone && earlier.head.map(state.head.starts) == true
      guard !wasHalfWritten else { continue }
      earlier.identity = state.isGone ? state.identity : nil
      if lost.count < Self.mostLost { lost[path] = earlier } else { isFull = true }
    }
  }

  /// Without those that were only moved, or that the audit at the end has at the same path.
  func lost(missingFrom containers: [JudgedContainer]) -> [File] {
    let (remaining, moved) = (Self.files(in: containers), Set(present.values.compactMap(\.identity)))
    return lost.sorted { $0.key < $1.key }.compactMap { path, file in
      let isListed = remaining[path].map { $0.gaps.map(\.reason) == file.gaps.map(\.reason) } ?? false
      return isListed || file.identity.map(moved.contains) == true ? nil : file
    }
  }

  private static func files(in containers: [JudgedContainer]) -> [InputText: File] {
    var files: [InputText: File] = [:]
    for judged in containers {
      guard let root = judged.root else { continue }
      // A half-written file looks damaged, and its raw bytes were searched.
      for gap in judged.gaps where gap.reason != .damaged {
        files[root.appendingPath(gap.path), default: File(root: root)].gaps.append(gap)
      }
      for shut in judged.shut where !shut.isDoubtful {
        files[root.appendingPath(shut.path), default: File(root: root)].shut.append(shut)
      }
    }
    return files
  }
}
