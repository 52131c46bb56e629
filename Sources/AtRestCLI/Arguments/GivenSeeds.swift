import AtRestInput
import AtRestKit
import Foundation

extension Option {
  static let seed = Option("seed", "NAME=VALUE", repeatable: true, help: "A value to look for")
  static let seeds = Option(
    "seeds", "FILE", repeatable: true,
    help: "Values to look for: JSON, CSV, .env, or one a line; - reads standard input")
  // The same flags, for a command that reports no seeds.
  static let seedAsKey = Option("seed", "NAME=VALUE", repeatable: true, help: "A PIN or password that may open data")
  static let seedsAsKeys = Option("seeds", "FILE", repeatable: true, help: "The same, from the file that scan takes")
  static let traffic = Option(
    "traffic", "FILE", repeatable: true,
    help: "A HAR or Burp's XML: look for the credentials that were sent or issued in it")
  static let reveal = Option("reveal", help: "Show values and snapshots in the report instead of masking them")
}

/// The seeds of `--seed`, `--seeds` and `--traffic`. A broken one does not keep the others from being read, and so from
/// being masked.
struct GivenSeeds {
  private(set) var all: [Seed] = []
  private(set) var warnings: [String] = []
  private(set) var partlyReadCaptures: [String] = []
  private(set) var firstError: (any Error)?

  init(arguments: [String] = [], files: [String] = [], captures: [String] = [], mayWaitForTyping: Bool = true) {
    func mayRead(_ path: String) -> Bool { mayWaitForTyping || !FilePlace(path == "-" ? "/dev/stdin" : path).isDevice }
    for (number, argument) in zip(1..., arguments) {
      do {
        let seed = try Seed(argument: argument)
        all.append(seed)
        if let doubt = seed.doubt { warnings.append("\(Option.seed.flag) number \(number): \(doubt)") }
      } catch {
        firstError = firstError ?? error
      }
    }
    for path in files where mayRead(path) {
      do {
        guard !Self.isMisplaced(path) else {
          throw AuditError("\(Option.seeds.flag) takes a file; give one seed with \(Option.seed.synopsis)")
        }
        let file = try SeedsFile(path: path, firstNumber: all.count { $0.name.hasPrefix("seed-") } + 1)
        all += file.seeds
        warnings += file.warnings
      } catch {
        firstError = firstError ?? error
      }
    }
    guard !captures.isEmpty else { return }
    do {
      let traffic = try TrafficCapture(paths: captures.filter(mayRead), besides: all)
      all += traffic.seeds
      warnings += traffic.warnings
      partlyReadCaptures = traffic.partlyRead
    } catch {
      firstError = firstError ?? error
    }
  }

  /// Whether a word that should be a path is a seed, which "no such file" would then show.
  static func isMisplaced(_ word: String) -> Bool {
    guard let seed = try? Seed(argument: word) else { return false }
    return !seed.name.contains("/") && !FileManager.default.fileExists(atPath: word)
  }
}
