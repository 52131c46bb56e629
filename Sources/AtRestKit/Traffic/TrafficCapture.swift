import AtRestInput
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestReports
import AtRestSupport

/// The credentials that were sent or issued in a proxy's captures, as seeds.
///
/// ```swift
/// let traffic = try TrafficCapture(paths: ["session.har"], besides: audit.seeds)
/// audit.seeds += traffic.seeds
/// audit.warnings += traffic.warnings
/// audit.partlyReadCaptures += traffic.partlyRead
/// ```
public struct TrafficCapture: Sendable {
  /// Each is named by its field and request, as `refresh_token from POST /login` is.
  public let seeds: [Seed]
  /// What could not be read or looked for. Like errors, they name the file and never quote a value.
  public let warnings: [String]
  /// The captures that may hold a credential which is not among the seeds.
  public private(set) var partlyRead: [String] = []

  /// Reads HAR files and the XML of Burp's "Save items", or standard input for `-`.
  /// A value that is already one of the `typed` seeds makes no other.
  public init(paths: [String], besides typed: [Seed] = []) throws {
    // A worker has the stack that the readers need.
    self = try WorkerPool.run(jobs: 1) { _ in
      var reading = Reading()
      do {
        for path in paths.withoutRepeats { try reading.read(path) }
        return try reading.capture(besides: typed)
      } catch {
        throw AuditError(SecretIndex(hiding: reading.sightings.values).starred("\(error)"))
      }
    }
  }

  private init(seeds: [Seed], warnings: [String]) {
    self.seeds = seeds
    self.warnings = warnings
  }

  private struct File {
    let name: String
    var requests = 0
    /// How many exchanges each shortfall struck, and the first of them.
    var shortfalls: [Exchange.Shortfall: (count: Int, first: String)] = [:]

    func warnings(hasCredentials: Bool) -> [String] {
      let missed = Exchange.Shortfall.allCases.compactMap { shortfall in
        shortfalls[shortfall].map { count, first in
          let others = count > 1 ? " and \((count - 1).counting("more request"))" : ""
          return "\(name): \(shortfall.explanation), so a credential may be missed, in \(first)\(others)"
        }
      }
      guard !hasCredentials else { return missed }
      return missed + [
        "\(name): no credential was found in its \(requests.counting("request")). Capture the sign-in, and export it "
          + "with bodies and sensitive headers"
      ]
    }
  }

  private struct Reading {
    private var files: [File] = []
    private(set) var sightings = TrafficSightings()

    mutating func read(_ path: String) throws {
      let source = try UserStream(path: path)
      let scanner = try ExchangeScanner()
      var file = File(name: source.name)
      try CaptureFile.read(ClosureStream(source.read), named: file.name) { exchange in
        let (found, shortfalls) = scanner.scan(exchange)
        file.requests += 1
        for shortfall in shortfalls {
          file.shortfalls[shortfall, default: (0, TrafficName.request(method: exchange.method, url: exchange.url))]
            .count += 1
        }
        guard sightings.add(found, file: files.count) else { throw Self.tooMany(in: file.name) }
      }
      files.append(file)
    }

    func capture(besides typed: [Seed]) throws -> TrafficCapture {
      let credentials = sightings.credentials()
      let names = files.map(\.name).joined(separator: ", ")
      guard credentials.count <= TrafficSightings.mostCredentials else { throw Self.tooMany(in: names) }
      let made = TrafficSeeds(credentials, besides: typed)
      var warnings = files.indices.flatMap { index in
        files[index].warnings(hasCredentials: credentials.contains { $0.files.contains(index) })
      }
      if let first = made.namesLeftOut.first {
        let others = made.namesLeftOut.count > 1 ? " and \((made.namesLeftOut.count - 1).counting("more field"))" : ""
        warnings.append("\(names): a value is too short or too common to look for, in \(first)\(others)")
      }
      guard !warnings.isEmpty else { return TrafficCapture(seeds: made.seeds, warnings: []) }
      let secrets = SecretIndex(hiding: credentials.map(\.value).filter { $0.count >= Seed.trustedLength })
      var capture = TrafficCapture(seeds: made.seeds, warnings: warnings.map(secrets.starred))
      capture.partlyRead = files.filter { !$0.shortfalls.isEmpty || !made.namesLeftOut.isEmpty }.map(\.name)
      return capture
    }

    private static func tooMany(in name: String) -> AuditError {
      AuditError(
        "\(name): more than \(TrafficSightings.mostCredentials) different credentials. Export a shorter session, or "
          + "only the app's own hosts.")
    }
  }
}
