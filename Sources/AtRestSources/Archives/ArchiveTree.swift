/// An archive that is the input. Nothing is unpacked.
struct ArchiveTree {
  let root: Node
  /// A problem of the whole archive has an empty path.
  let problems: [SourceProblem]
  let remainder: Remainder
}
