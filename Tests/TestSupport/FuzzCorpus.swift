import AtRestSupport
import Foundation

/// The inputs of the tests, kept as starting points for the fuzzer when `ATREST_CORPUS` names a folder.
package enum FuzzCorpus {
  private static let folder = ProcessInfo.processInfo.environment["ATREST_CORPUS"]
  private static let largestInput = 64 << 10
  /// Comes before each file of an input, and is followed by the file's path and a newline.
  private static let separator = Array("\n--file ".utf8)

  /// Saves the input in a subfolder for its format.
  package static func add(_ files: [(path: String, bytes: [UInt8])], as format: String) {
    guard let folder else { return }
    let input = files.filter { !$0.path.hasSuffix("-shm") }.flatMap { separator + "\($0.path)\n".bytes + $0.bytes }
    guard input.count <= largestInput else { return }
    try? FileManager.default.createDirectory(atPath: "\(folder)/\(format)", withIntermediateDirectories: true)
    _ = FileManager.default.createFile(
      atPath: "\(folder)/\(format)/\(input.withBytes(Digest.sha1.hash).hex)", contents: Data(input))
  }

  /// Saves one file, and returns it.
  @discardableResult package static func add(_ bytes: [UInt8], as format: String) -> [UInt8] {
    add([("file", bytes)], as: format)
    return bytes
  }

  /// The files in an input, of which there is at least one. Bytes without a separator are one file.
  package static func files(in input: Bytes) -> [(path: String, bytes: [UInt8])] {
    separator.withBytes { separator in
      var files: [(path: String, bytes: [UInt8])] = []
      var rest = input
      while rest.starts(with: separator), let newline = rest.firstIndex(of: 0x0A, from: separator.count) {
        let end = rest.firstIndex(of: separator, from: newline + 1) ?? rest.count
        files.append((rest.slice(separator.count, newline).string, rest.slice(newline + 1, end).array))
        rest = rest.from(end)
      }
      return files.isEmpty ? [("file", input.array)] : files
    }
  }
}
