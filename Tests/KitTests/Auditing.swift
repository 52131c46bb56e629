import AtRestKit
import TestSupport

/// The value that most tests plant.
let secret = "Tamarind4471kestrel"

/// Audits a folder of these files.
func audit(
  _ files: [String: [UInt8]], seeds: [Seed] = [Seed(name: "token", value: secret)],
  configure: (inout Audit) -> Void = { _ in }
) throws -> Report {
  let folder = try TemporaryFolder()
  for (path, bytes) in files { try folder.write("container/\(path)", bytes) }
  return try withExtendedLifetime(folder) { try audit(path: folder["container"], seeds: seeds, configure: configure) }
}

func audit(
  path: String, seeds: [Seed] = [Seed(name: "token", value: secret)], configure: (inout Audit) -> Void = { _ in }
) throws -> Report {
  var audit = Audit(inputs: [path], seeds: seeds)
  configure(&audit)
  return try audit.run()
}

/// Where one value is found in one file.
func locations(of value: String = secret, kind: Seed.Kind = .token, in bytes: [UInt8]) throws -> [String] {
  try audit(["Documents/file": bytes], seeds: [Seed(name: "it", value: value, kind: kind)]) { $0.detects = false }
    .findings.map(\.location)
}

/// The bytes amid binary data that is no format.
func inNoise(_ bytes: [UInt8]) -> [UInt8] { [0xFF, 1, 0xFE, 2] + bytes + [0, 0xFF, 3] }
