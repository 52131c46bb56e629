import AtRestReading

/// The constants of an app's bundle that could be a hard-coded key, best first.
struct BundleConstants: Sendable {
  /// Whole values, distinct by their bytes.
  let texts: [KeyCandidate]
  /// Data in which a key may start anywhere. Each starts at an aligned address.
  let stretches: [KeyCandidate]
  /// Whether a bound left out something that could have been a key.
  let isCutShort: Bool
  /// What could not be read, each starting with the file's path.
  let notes: [String]

  /// `files` are those of one `.app` folder, with paths from its root.
  init(in files: FileSet, context: ReadContext) {
    let reader = BundleReader(context: context)
    for file in BundleFile.all(in: files) where !context.cancellation.isCancelled { reader.read(file) }
    texts = reader.collector.texts.finish()
    stretches = reader.collector.stretches.finish()
    isCutShort = reader.isCutShort || reader.collector.lostPlausibleKey || context.cancellation.isCancelled
    notes = reader.notes
  }
}
