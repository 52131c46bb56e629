import AtRestKit
import Foundation
import TestSupport
import Testing

/// The promises about masking and baselines, tried on random apps. What is planted is the oracle, not the audit.
@Suite struct PromiseTests {
  private static let small = "abcdefghijklmnopqrstuvwxyz"
  private static let digits = "0123456789"
  private static let words = [
    "user", "last", "saved", "login", "draft", "account", "backup", "my", "key", "for", "auto", "fill", "id", "in",
    "sign",
    "name", "old", "new", "field", "note", "to", "use", "temp", "form", "entry",
  ]

  private struct Source {
    var random: SeededRandom

    mutating func pick<Element>(_ choices: [Element]) -> Element {
      choices[Int.random(in: choices.indices, using: &random)]
    }
    mutating func text(_ length: Int, of alphabet: String) -> String {
      String((0..<length).map { _ in pick(Array(alphabet)) })
    }
    mutating func token() -> String {
      text(14, of: small + small.uppercased()) + text(2, of: digits) + text(16, of: small + digits)
    }

    /// A name that a developer typed, and that is the same in every install.
    mutating func identifier() -> String {
      let parts = (0..<Int.random(in: 2...8, using: &random)).map { _ in pick(words) }
      return pick([true, false])
        ? parts.joined(separator: "_") : parts[0] + parts.dropFirst().map(\.capitalized).joined()
    }

    /// A name of some kind that each install makes anew.
    mutating func volatileName(ofKind kind: Int) -> String {
      switch kind {
      case 0: [8, 4, 4, 4, 12].map { text($0, of: "0123456789ABCDEF") }.joined(separator: "-")
      case 1: "01" + text(24, of: "0123456789ABCDEFGHJKMNPQRSTVWXYZ")
      case 2: "c" + text(24, of: small + digits)
      case 3: text(9, of: small) + "@mail.example"
      case 4: text(32, of: small + small.uppercased() + digits + "-_")
      case 5: "17" + text(11, of: digits)
      default: "session_" + text(40, of: "0123456789abcdef")
      }
    }
  }

  /// Letters and digits alone, in lower case, so that other punctuation hides nothing.
  private func bare(_ text: String) -> String {
    text.lowercased().filter { $0.isASCII && ($0.isLetter || $0.isNumber) }
  }

  private func spellings(of value: String) -> [String] {
    let punctuated = String(value.map { $0.isLetter || $0.isNumber ? $0 : "_" })
    let percent = value.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? value
    return [
      value, value.uppercased(), punctuated, percent, value.bytes.hex, value.bytes.base64.replacing("/", with: "_"),
    ]
  }

  @Test(arguments: 1...6 as ClosedRange<UInt64>) func noReportHoldsASeedOrADetectedSecret(seed: UInt64) throws {
    var source = Source(random: SeededRandom(seed: seed))
    let value =
      source.text(7, of: Self.small) + source.pick(["#", "?", " ", "&", "@", ".", "-"]) + source.text(9, of: Self.small)
    let tokens = (0..<3).map { _ in source.token() }
    let password = "K" + source.text(3, of: Self.small) + source.text(3, of: Self.digits)
    let planted = [value, password] + tokens
    func name() -> String { source.pick(["", "for-", "a "]) + source.pick(spellings(of: source.pick(planted))) }

    let sessions = tokens.map { #"{"access_token": "\#($0)"}"# }.joined(separator: ",")
    var files = [
      "app/\(metadataName)": metadata(appID), "group/\(metadataName)": metadata("group.\(appID)", contentClass: 7),
      "\(name())/\(metadataName)": metadata("com.example.\(bare(value))"),
      "app/tmp/sessions": #"{"all": [\#(sessions)], "password": "\#(password)"}"#.bytes,
    ]
    for _ in 0..<12 {
      let home = source.pick(["app/Documents", "group/Library"])
      let url =
        source.pick(["https://x.test/", "https://bob:", "x.test/a?q=1 2&t="]) + name() + source.pick(["", "@x.test/"])
      files["\(home)/\(name())/\(name()).json"] = #"{"\#(name())": {"\#(url)": "\#(value)"}}"#.bytes
      files["\(home)/\(name()).gz"] = [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]
    }
    let report = try audit(files, seeds: [Seed(name: "it", value: value)]) { $0.inputs.append("/missing/\(name())") }
    #expect(report.findings.count > 10 && !report.gaps.isEmpty && !report.errors.isEmpty)
    for format in ReportFormat.all {
      let text = bare(format.render(report))
      let shown = planted.flatMap { spellings(of: $0) + [String($0.suffix(9))] }.filter { text.contains(bare($0)) }
      #expect(shown == [], "\(format.name)")
    }
  }

  /// Where an app leaks: a file, and the keys that lead to the value. A number stands for a kind of volatile name.
  private struct Place: Hashable {
    var folder: String
    var volatileKind: Int?
    var file: String
    var key: String
  }

  private func place(from source: inout Source, files: [String]) -> Place {
    Place(
      folder: source.pick(["Documents", "tmp"]), volatileKind: source.pick([nil, nil] + (0...6).map { $0 }),
      file: source.pick(files), key: source.identifier())
  }

  /// A fresh install, with its own seed and its own random names.
  private func install(_ places: [Place], source: inout Source) throws -> Report {
    let value = source.text(18, of: Self.small)
    var files = [metadataName: metadata(appID)]
    for own in Dictionary(grouping: places, by: { "\($0.folder) \($0.volatileKind ?? -1) \($0.file)" }).sorted(by: {
      $0.key < $1.key
    }) {
      let first = own.value[0]
      let folder = first.folder + (first.volatileKind.map { "/" + source.volatileName(ofKind: $0) } ?? "")
      let members = own.value.shuffled(using: &source.random).map { #""\#($0.key)": "\#(value)""# }
      files["\(folder)/\(first.file)"] = "{\(members.joined(separator: ","))}".bytes
    }
    return try audit(files, seeds: [Seed(name: "it", value: value)]) { $0.detects = false }
  }

  @Test(arguments: 1...6 as ClosedRange<UInt64>) func aNewLeakFailsAndAReinstallDoesNot(seed: UInt64) throws {
    var source = Source(random: SeededRandom(seed: seed))
    let files = (0..<2).map { _ in source.identifier() + ".json" }
    var places = (0..<12).map { _ in place(from: &source, files: files) }
    // More than a report lists for one store.
    places += (0..<70).map { _ in Place(folder: "tmp", volatileKind: nil, file: files[0], key: source.identifier()) }
    let baseline = try install(places, source: &source)

    for _ in 0..<4 {
      var again = try install(places, source: &source)
      again.compare(withBaseline: baseline)
      #expect(again.failingFindings().map { "\($0.path) \($0.location)" } == [])

      var added = source.pick(places)
      repeat { added.key = source.identifier() } while places.contains { $0.key == added.key }
      var leaking = try install(places + [added], source: &source)
      leaking.compare(withBaseline: baseline)
      #expect(leaking.verdict() == .findings, "\(added)")
    }
  }
}
