/// What a run does with the path that an option or an operand gives. No output may replace one that is read.
enum PathUse: Sendable {
  /// A file that is read, or `-` for standard input.
  case read
  /// A file or folder that is audited, or is evidence. Nothing in it is changed or obeyed.
  case input
  case written
}

/// A path that a run reads.
struct PathRead {
  let path: String
  let isInput: Bool
  /// For a message: the flag that gave it. Nil for an operand.
  let flag: String?
}
