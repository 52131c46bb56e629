import AtRestReading
import Foundation
import TestSupport

/// A finished run of the executable.
struct Run {
  let status: Int
  let output: String
  let errors: String

  /// Beside the test bundle, which is a folder on macOS and the test program itself on Linux.
  static let executable: String = {
    let bundle = Bundle(for: Marker.self).bundleURL
    let folder = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
    return folder.appendingPathComponent("atrest").path
  }()

  init(_ arguments: String..., input: String = "", environment: [String: String] = [:]) throws {
    try self.init(program: Self.executable, arguments, input: input, environment: environment)
  }

  /// Runs a shell command in which `$ATREST` is the executable.
  init(shell command: String) throws {
    try self.init(program: "/bin/bash", ["-c", command], environment: ["ATREST": Self.executable])
  }

  init(program: String, _ arguments: [String], input: String = "", environment: [String: String] = [:]) throws {
    let folder = try TemporaryFolder(["in": input.bytes, "out": [], "err": []])
    let process = Process()
    process.executableURL = URL(fileURLWithPath: program)
    process.arguments = arguments
    process.environment = ProcessInfo.processInfo.environment.merging(environment) { $1 }
    process.standardInput = FileHandle(forReadingAtPath: folder["in"])
    process.standardOutput = FileHandle(forWritingAtPath: folder["out"])
    process.standardError = FileHandle(forWritingAtPath: folder["err"])
    try process.run()
    process.waitUntilExit()
    (status, output, errors) = (Int(process.terminationStatus), try folder.read("out"), try folder.read("err"))
  }
}

private final class Marker {}

let sampleContainer = "\(samplesPath)/container"
let sampleSeeds = "\(samplesPath)/seeds.json"
let samplePassword = "Bokume-ravito-7352"
