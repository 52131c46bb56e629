import AtRestFindings
import AtRestModel

/// SARIF 2.1.0, as GitHub code scanning takes it.
struct SARIFReport {
  private let report: Report
  /// Without the accepted ones: GitHub ignores `suppressions`, and would open an alert for each.
  private let findings: [Finding]
  /// One finding for each rule and severity. GitHub takes the severity from the rule, so each pair is a rule.
  private let examples: [Finding]
  private let indexByRule: [String: Int]

  init(_ report: Report) {
    self.report = report
    findings = report.findings.filter { $0.accepted == nil }
    examples = findings.grouped(by: \.sarifRule).map { $0[0] }
    indexByRule = Dictionary(uniqueKeysWithValues: zip(examples.map(\.sarifRule), examples.indices))
  }

  var json: JSON {
    let accepted = report.findings.compactMap { finding in
      finding.accepted.map { "\(finding.isFalseAlarm ? "False alarm" : "Accepted"): \(finding.sentence) \($0)" }
    }
    let omitted = report.omitted?.summary.map { ["Left out: \($0)"] } ?? []
    let unopened = Unopened(report)
    let gaps = unopened.otherGaps.map {
      "Not searched: \($0.container): \($0.path) (\($0.reason.rawValue)): \($0.detail)"
    }
    let shut = unopened.places.map { "Not opened: \($0.opaque.container): \($0.opaque.path)\($0.within) \($0.remark)" }
    let notifications =
      report.errors.map { notification("error", $0) } + (gaps + shut).map { notification("warning", $0) }
      + (report.warnings + report.notes + report.exclusionSummaries + omitted + accepted).map {
        notification("note", $0)
      }
    let run = JSON.of([
      "tool": JSON.of(["driver": JSON.of(["name": "atrest", "version": atrestVersion, "rules": examples.map(rule)])]),
      "invocations": [
        JSON.of(["executionSuccessful": report.errors.isEmpty, "toolExecutionNotifications": notifications])
      ],
      "results": JSON.list(count: findings.count) { result(findings[$0]) },
    ])
    return .of(["$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]])
  }

  private func notification(_ level: String, _ text: String) -> JSON {
    .of(["level": level, "message": Self.message(text)])
  }

  private func rule(_ example: Finding) -> JSON {
    let references = findings.filter { $0.sarifRule == example.sarifRule }.flatMap(\.references).withoutRepeats
    let tags = references.filter { $0.hasPrefix("CWE-") }.map { "external/cwe/\($0.lowercased())" }
    let help =
      "Each result says who can read the value and how to fix it. References: \(references.joined(separator: ", "))."
    return .of([
      "id": example.sarifRule, "name": example.rule, "shortDescription": Self.message(example.title),
      "fullDescription": Self.message("\(example.title), with \(example.severity.rawValue) severity."),
      "help": Self.message(help), "defaultConfiguration": JSON.of(["level": example.severity.sarifLevel]),
      "properties": JSON.of(["security-severity": example.severity.securitySeverity, "tags": ["security"] + tags]),
    ])
  }

  private func result(_ finding: Finding) -> JSON {
    let location = JSON.of([
      "physicalLocation": JSON.of([
        "artifactLocation": JSON.of(["uri": Self.uri(finding.container + "/" + finding.path)]),
        "region": JSON.of(["startLine": 1]),
      ]),
      "logicalLocations": [JSON.of(["fullyQualifiedName": finding.location.isEmpty ? finding.path : finding.location])],
    ])
    let members: [(String, (any JSONWritable)?)] = [
      ("ruleId", finding.sarifRule), ("ruleIndex", indexByRule[finding.sarifRule]),
      ("level", finding.severity.sarifLevel),
      ("message", Self.message("\(finding.sentence) \(finding.readableBy) \(finding.fix)")), ("locations", [location]),
      // GitHub reads only the second, and cannot work it out for a file that is not in the repository.
      (
        "partialFingerprints",
        JSON.of(["atrest/v1": finding.fingerprint, "primaryLocationLineHash": finding.fingerprint])
      ),
      ("baselineState", finding.baseline?.rawValue),
      (
        "properties",
        JSON.of([
          "severity": finding.severity.rawValue, "references": finding.references, "showCommand": finding.showCommand,
        ])
      ),
    ]
    return .ofPresent(members)
  }

  /// In a message, brackets make a link and braces a placeholder.
  private static func message(_ text: String) -> JSON {
    let escaped = text.printable.unicodeScalars.map {
      "[]\\".unicodeScalars.contains($0) ? "\\\($0)" : $0 == "{" || $0 == "}" ? "\($0)\($0)" : "\($0)"
    }
    return .of(["text": escaped.joined()])
  }

  private static func uri(_ path: String) -> String {
    path.utf8.split(separator: 0x2F).map { component in
      let isDots = component.allSatisfy { $0 == 0x2E }
      return component.map { byte in
        let character = Character(Unicode.Scalar(byte))
        let isPlain = byte < 0x80 && !isDots && (character.isLetter || character.isNumber || "-._~".contains(character))
        return isPlain ? String(character) : "%" + String(Int(byte) | 0x100, radix: 16).dropFirst().uppercased()
      }.joined()
    }.joined(separator: "/")
  }
}

extension Finding {
  fileprivate var sarifRule: String { "\(rule)/\(severity.rawValue)" }
}

extension Severity {
  fileprivate var sarifLevel: String { self >= .high ? "error" : self == .medium ? "warning" : "note" }

  /// The middle of GitHub's band for each.
  fileprivate var securitySeverity: String {
    switch self {
    case .critical: "9.5"
    case .high: "8.0"
    case .medium: "5.5"
    case .low: "2.0"
    case .info: "0.0"
    }
  }
}
