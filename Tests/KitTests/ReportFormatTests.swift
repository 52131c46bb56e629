import AtRestKit
import Foundation
import TestSupport
import Testing

#if canImport(FoundationXML)
  import FoundationXML
#endif

@Suite struct ReportFormatTests {
  private static let hostile = "<img src=x onerror=f()>\\u001b[2J]]>|`[a](b){0}"
  private let report: Report

  init() throws {
    let files = [
      "Documents/a b#.json": #"{"\#(Self.hostile)": "\#(secret)", "pin": "4827"}"#.bytes,
      "tmp/app.log": secret.bytes.hex.bytes,
      "tmp/bad.gz": [0x1F, 0x8B, 8, 0, 9, 9, 9, 9], "tmp/skipped": [1],
    ]
    let earlier = try TemporaryFolder(["Documents/old": [1]])
    report = try audit(
      files, seeds: [Seed(name: "=2+5", value: secret), Seed(name: "absent", value: "not-stored-here")]
    ) {
      ($0.exclusions, $0.before) = (["tmp/skip*"], earlier.path)
    }
    withExtendedLifetime(earlier) {}
  }

  private func parsed(_ format: ReportFormat) throws -> [String: Any] {
    try #require(JSONSerialization.jsonObject(with: Data(format.render(report).utf8)) as? [String: Any])
  }

  @Test(arguments: ReportFormat.all.map(\.name)) func everyFormatIsMaskedAndFreeOfControls(name: String) throws {
    let text = try #require(ReportFormat.all.first { $0.name == name }).render(report)
    #expect(text.contains("app.log"))
    #expect(!text.contains(secret) && !text.contains("4827") && !text.unicodeScalars.contains("\u{1B}"))
    #expect(name == "csv" || (text.contains("bad.gz") && text.contains("tmp/skipped")))
  }

  @Test func aSavedReportOpensWhole() throws {
    let json = ReportFormat.json.render(report)
    let folder = try TemporaryFolder([
      "plain": json.bytes, "wide": [0xFF, 0xFE] + json.utf16.flatMap(\.littleEndianBytes),
      "cut": Array(json.bytes.dropLast(9)),
      "newer": #"{"schemaVersion": 2}"#.bytes,
    ])
    #expect(try Report(contentsOfFile: folder["plain"]) == report)
    #expect(try Report(contentsOfFile: folder["wide"]) == report)
    #expect(throws: AuditError.self) { try Report(contentsOfFile: folder["cut"]) }
    #expect(
      #expect(throws: AuditError.self) { try Report(contentsOfFile: folder["newer"]) }?.description.contains(
        "newer atrest") == true)
  }

  @Test func theJSONFollowsThePublishedSchema() throws {
    let schema = try Schema(path: "\(repositoryPath)/docs/report.schema.json")
    var json = try parsed(.json)
    #expect(schema.violations(in: json) == [])
    (json["schemaVersion"], json["gaps"], json["extra"]) = ("1", nil, 1)
    #expect(
      schema.violations(in: json).sorted() == ["/extra: unknown", "/gaps: missing", "/schemaVersion: wrong type"])
  }

  @Test func sarifHasWhatCodeScanningNeeds() throws {
    let run = try #require((parsed(.sarif)["runs"] as? [[String: Any]])?.first)
    let rules = try #require(
      ((run["tool"] as? [String: Any])?["driver"] as? [String: Any])?["rules"] as? [[String: Any]])
    let results = try #require(run["results"] as? [[String: Any]])
    #expect(results.map { $0["ruleId"] as? String } == ["pin/critical", "stored-value/high", "stored-value/medium"])
    #expect(
      rules.map { ($0["properties"] as? [String: Any])?["security-severity"] as? String } == ["9.5", "8.0", "5.5"])
    #expect(
      results.map { ($0["partialFingerprints"] as? [String: String])?["atrest/v1"] }
        == report.findings.map(\.fingerprint))
    #expect(ReportFormat.sarif.render(report).contains(#"{"uri": "container/Documents/a%20b%23.json"}"#))
  }

  @Test func junitFailsExactlyWhatFailsTheRun() throws {
    var options = RenderOptions()
    options.failOn = .high
    let document = try XMLDocument(xmlString: ReportFormat.junit.render(report, options: options))
    #expect(try document.nodes(forXPath: "//failure").count == 2)
    #expect(
      try document.nodes(forXPath: "//testcase[not(*)]/@name").map(\.stringValue) == ["the audit is done as asked"])
  }

  @Test func textFromTheInputStaysText() {
    let rows = ReportFormat.csv.render(report).split(separator: "\r\n")
    #expect(rows.count == 4 && rows[2].contains(#","'=2+5","#))
  }

  @Test func aSnapshotIsListedAndItsPictureShownOnlyWhenRevealing() throws {
    let path = "\(samplesPath)/container"
    let masked = try #require(audit(path: path).findings.first { $0.rule == "snapshot" })
    #expect(masked.severity == .info && masked.thumbnail == nil && masked.showCommand.hasSuffix("--png snapshot.png"))
  }

  @Test func eachFindingSaysWhoCanReadItAndCitesOWASP() {
    let (saved, logged) = (report.findings[1], report.findings[2])
    #expect(
      saved.readableBy.hasPrefix("Readable by anyone who can open a backup of the phone, and by someone who gets past"))
    #expect(saved.references.contains("MASWE-0006") && !logged.references.contains("MASWE-0006"))
    #expect(logged.references.contains("MASTG-TEST-0296") && !logged.readableBy.contains("backup"))
  }
}

/// The parts of JSON Schema that the published schema uses. It is stricter in one way: an undeclared name is a fault.
private struct Schema {
  private let root: [String: Any]

  init(path: String) throws {
    root = try #require(
      JSONSerialization.jsonObject(with: Data(contentsOf: URL(fileURLWithPath: path))) as? [String: Any])
  }

  func violations(in value: Any, against schema: [String: Any]? = nil, at path: String = "") -> [String] {
    let schema = schema ?? root
    if let name = (schema["$ref"] as? String)?.split(separator: "/").last {
      return violations(
        in: value, against: (root["$defs"] as? [String: Any])?[String(name)] as? [String: Any] ?? [:], at: path)
    }
    let types = schema["type"] as? [String] ?? [schema["type"] as? String ?? ""]
    let actual =
      switch value {
      case is NSNull: "null"
      case is String: "string"
      case is [Any]: "array"
      case is [String: Any]: "object"
      default: (value as? NSNumber).map { $0.objCType.pointee == UInt8(ascii: "c") ? "boolean" : "integer" } ?? ""
      }
    guard types.contains(actual) else { return ["\(path): wrong type"] }
    if let choices = schema["enum"] as? [Any], !choices.contains(where: { "\($0)" == "\(value)" }) {
      return ["\(path): not allowed"]
    }
    if let items = value as? [Any] {
      return items.flatMap { violations(in: $0, against: schema["items"] as? [String: Any] ?? [:], at: path) }
    }
    guard let object = value as? [String: Any] else { return [] }
    return (schema["required"] as? [String] ?? []).filter { object[$0] == nil }.map { "\(path)/\($0): missing" }
      + object.flatMap { name, member in
        let own = (schema["properties"] as? [String: Any])?[name] ?? schema["additionalProperties"]
        return (own as? [String: Any]).map { violations(in: member, against: $0, at: "\(path)/\(name)") } ?? [
          "\(path)/\(name): unknown"
        ]
      }
  }
}
