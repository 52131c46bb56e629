import AtRestFormats
import AtRestReading
import Testing

/// What the describers put before the trails in each of these files.
func descriptions(of paths: [String], among files: [(path: String, bytes: [UInt8])]) throws -> [String] {
  let set = FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) })
  return try paths.map { FormatRegistry.standard.leadingSteps(for: try #require(set.store(at: $0))).location }
}
