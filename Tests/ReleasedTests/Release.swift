import AtRestKit
import Foundation
import TestSupport

/// The files that release 0.1.0 wrote or read. They are never written again: users have such files too.
enum Release {
  static func path(_ name: String) -> String { "\(repositoryPath)/Tests/ReleasedTests/0.1.0/\(name)" }
  static func text(_ name: String) throws -> String { try String(contentsOfFile: path(name), encoding: .utf8) }
  static func report(_ name: String) throws -> Report { try Report(contentsOfFile: path(name)) }

  static func sampleSeeds() throws -> [Seed] { try SeedsFile(path: path("sample-seeds.json")).seeds }
}

/// Inputs that are built from code, and were given to the release as they are built here.
struct BuiltInputs {
  /// The values of `sample-seeds.json`.
  static let password = "Bokume-ravito-7352"
  static let note = "dupakorizemu"
  static let pin = "482193"

  /// Each name at the top is an input.
  private(set) var files: [String: [UInt8]] = [:]

  /// With the metadata that names the container `app`.
  init() {
    let metadata: PlistValue = ["MCMMetadataIdentifier": "com.example.app", "MCMMetadataContentClass": 2]
    add("app/.com.apple.mobile_container_manager.metadata.plist", metadata.binary)
  }

  mutating func add(_ path: String, _ bytes: [UInt8]) { files[path] = bytes }

  mutating func add(_ store: [(path: String, bytes: [UInt8])]) {
    for file in store { add(file.path, file.bytes) }
  }

  mutating func add(_ path: String, sql: String) throws { add(try SQLiteBuilder(sql).files(at: path)) }

  func audit() throws -> Report {
    let folder = try TemporaryFolder(files)
    defer { withExtendedLifetime(folder) {} }
    let inputs = try FileManager.default.contentsOfDirectory(atPath: folder.path).sorted().map { folder[$0] }
    var audit = Audit(inputs: inputs, seeds: try Release.sampleSeeds() + [Seed(name: "pin", value: Self.pin)])
    audit.listsWeakMatches = true
    audit.keys = try DecryptionKey.read(fromFile: Release.path("keys.txt"))
    audit.detectors = try Detector.read(fromFile: Release.path("detectors.json")) + Detector.builtIn
    return try audit.run()
  }
}

extension Finding {
  /// For the message of a failed test.
  var label: String { "\(fingerprint) \(seed ?? rule) \(path) \(location)" }
}
