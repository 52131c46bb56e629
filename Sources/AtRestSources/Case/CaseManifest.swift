import AtRestInput
import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

/// The names in a case folder. They are fixed, so that no manifest can give a file a part to play.
package enum CaseLayout {
  package static let manifest = "atrest-case.json"
  package static let containers = "containers.tar"
  package static let bundle = "bundle.tar"
  package static let listing = "listing.jsonl"
  package static let keychain = "keychain.json"
  package static let backup = "backup"
}

/// What a pull records about the case that it wrote.
package struct CaseManifest: Codable, Sendable {
  package struct File: Codable, Sendable {
    /// From the case's folder.
    package let path: String
    package let bytes: Int
    package let sha256: String
  }

  package struct Command: Codable, Sendable {
    package var arguments: [String]
    package let started: Date
    package let finished: Date
    /// As a shell gives it: 128 more than the number of a signal.
    package let status: Int

    package init(arguments: [String], started: Date, finished: Date, status: Int) {
      self.arguments = arguments
      self.started = started
      self.finished = finished
      self.status = status
    }
  }

  /// Some of the app's data that the pull should have got, and did not.
  package struct Gap: Codable, Sendable, Hashable {
    /// From the case's folder, through the archive.
    package let path: String
    package let detail: String

    package init(path: String, detail: String) {
      self.path = path
      self.detail = detail
    }
  }

  private struct Header: Decodable {
    let caseVersion: Int
  }

  /// The route that copies no extensions.
  package static let developmentBuildRoute = "devicectl"

  private static let currentVersion = 1

  private var caseVersion = currentVersion
  private var tool = "atrest \(atrestVersion)"
  package let app: String
  package let route: String
  package let device: String
  package let started: Date
  package var finished: Date
  package var files: [File] = []
  package var commands: [Command] = []
  package var gaps: [Gap] = []
  /// What the route could not give, and why.
  package var notes: [String] = []

  package init(app: String, route: String, device: String) {
    self.app = app
    self.route = route
    self.device = device
    started = Date()
    finished = started
  }

  init(_ bytes: [UInt8], name: String) throws {
    let data = Data(try SavedText.decode(bytes, name: name).utf8)
    let decoder = JSONDecoder()
    // The error of `.iso8601` does not say which key it is about.
    decoder.dateDecodingStrategy = .custom { decoder in
      let value = try decoder.singleValueContainer()
      if let date = try? Date(value.decode(String.self), strategy: .iso8601) { return date }
      throw DecodingError.dataCorruptedError(in: value, debugDescription: "")
    }
    do {
      let version = try decoder.decode(Header.self, from: data).caseVersion
      guard version == Self.currentVersion else {
        throw AuditError("\(name): a case of version \(version), which atrest \(atrestVersion) cannot read")
      }
      self = try decoder.decode(Self.self, from: data)
    } catch let error as DecodingError {
      throw AuditError("\(name): \(error.cause); restore the file, or pull again")
    }
  }

  package func encoded() throws -> Data {
    let encoder = JSONEncoder()
    encoder.dateEncodingStrategy = .iso8601
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    return try encoder.encode(self) + [0x0A]
  }

  /// The names at the top of the case.
  package var parts: Set<String> { Set(files.compactMap(\.path.pathParts.first)) }

  /// Whether the pull did not go for containers of a kind, so that their absence says nothing about the app.
  package func leavesOut(_ kind: ContainerSummary.Kind) -> Bool {
    switch kind {
    case .bundle: !parts.contains(CaseLayout.bundle)
    case .appExtension: route == Self.developmentBuildRoute
    default: false
    }
  }

  /// Records every file in a folder.
  package mutating func listFiles(in folder: String) throws {
    let listing = Listing(Node(name: "", at: HostPath(folder), cancellation: Cancellation()))
    if let (path, error) = listing.problems.first { throw AuditError("\(folder.appendingPath(path)): \(error)") }
    files = try listing.files.entries.map { File(path: $0.path, bytes: $0.size, sha256: try $0.sha256()) }
  }
}

extension DecodingError {
  fileprivate var cause: String {
    switch self {
    case .keyNotFound(let key, _):
      return #""\#(key.stringValue)" is missing"#
    case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
      let key = context.codingPath.last { $0.intValue == nil }
      return key.map { #""\#($0.stringValue)" is not as atrest wrote it"# } ?? "it is not a JSON object"
    @unknown default:
      return "it is not as atrest wrote it"
    }
  }
}
