import AtRestReading
import Foundation

/// A folder that is removed with its owner.
package final class TemporaryFolder: Sendable {
  package let path = FileManager.default.temporaryDirectory.appendingPathComponent("atrest-test-\(UUID())").path

  package init(_ files: [String: [UInt8]] = [:]) throws {
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    for (name, bytes) in files { try write(name, bytes) }
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  package subscript(name: String) -> String { "\(path)/\(name)" }

  /// Returns the file's full path.
  @discardableResult package func write(_ name: String, _ bytes: [UInt8]) throws -> String {
    let url = URL(fileURLWithPath: self[name])
    try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(bytes).write(to: url)
    return url.path
  }

  package func read(_ name: String) throws -> String { try String(contentsOfFile: self[name], encoding: .utf8) }
}

package let repositoryPath = URL(fileURLWithPath: #filePath).appendingPathComponent("../../..").standardized.path
package let samplesPath = "\(repositoryPath)/Samples"
