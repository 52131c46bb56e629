import AtRestKit
import Foundation
import Testing

/// What the reports say of places that look encrypted.
@Suite struct UnopenedTests {
  private let vault = OpaquePlace.built("Documents/vault.bin")

  /// On one line, however it is wrapped.
  private func text(_ report: Report, listsPlaces: Bool = false) -> String {
    var options = RenderOptions()
    options.listsPlaces = listsPlaces
    return ReportFormat.text.render(report, options: options).split(whereSeparator: \.isWhitespace).joined(
      separator: " ")
  }

  @Test func theJSONHasThemAndReadsBack() throws {
    var place = OpaquePlace.built(at: "profile")
    place.values = 3
    place.format = "RNCryptor"
    place.isSearchCutShort = true
    let report = Report.built(opaque: [place, vault])
    let json = ReportFormat.json.render(report)
    #expect(json.contains(#""searchCutShort": true"#))
    #expect(try JSONDecoder().decode(Report.self, from: Data(json.utf8)) == report)
    #expect(ReportFormat.json.render(.built()).contains(#""opaque": []"#))
    #expect(try Report(merging: [.built(app: "org.other"), report]).opaque == report.opaque)
  }

  @Test func nothingCleanIsSaidWithoutThem() {
    let report = Report.built(opaque: [vault])
    #expect(report.verdict() == .clean)
    #expect(text(report).contains("Not found password, pin (1 place not opened)"))
    #expect(text(report).hasSuffix("No issues; 1 place not opened"))
    #expect(report.checklist.first { $0.topic == "keys in files" }?.status == .notAssessed)
    let passes = report.checklist.filter { $0.status == .pass }
    #expect(Set(passes.map(\.detail)) == ["Nothing was found, but 1 place that looks encrypted was not opened."])
    #expect(ReportFormat.junit.render(report).contains(#"name="pin is not stored"><skipped"#))
    for format in [ReportFormat.markdown, .html] {
      let page = format.render(report)
      #expect(page.contains("Places that were not opened") && page.contains("Not ruled out:"))
      #expect(!page.contains("--evidence") && !page.contains("--key-file"))
    }
  }

  @Test func theAdviceNamesOnlyWhatWasLacking() {
    let start = "Not opened Documents/vault.bin looks encrypted"
    #expect(text(.built(opaque: [vault])).contains("\(start) (--evidence APP, --evidence KEYCHAIN-DUMP, --key-file)"))
    var report = Report.built(opaque: [vault], coverage: [.bundle])
    var keychain = ContainerSummary(
      id: "TEAM.\(builtApp)", input: "dump", root: "", kind: .keychain, files: 1, bytes: 9)
    keychain.app = builtApp
    keychain.coverage = [.keychain]
    report.containers.append(keychain)
    #expect(text(report).contains("\(start) (--key-file)"))
    report.opaque[0].isSearchCutShort = true
    #expect(text(report).contains("cut short (--key-file, --key-effort N)"))
  }

  @Test func manyAreSummedUpByFile() {
    let places = (0..<30).map { OpaquePlace.built("Documents/file\($0 % 10)", at: "key\($0)") }
    let report = Report.built(opaque: places)
    #expect(text(report).contains("Documents/file0 has 3 places that look encrypted"))
    #expect(text(report).contains("and 15 places in 5 more files") && text(report).hasSuffix("(--places lists them)"))
    #expect(text(report, listsPlaces: true).ranges(of: "looks encrypted").count == 30)
  }

  @Test(arguments: [ReportFormat.text, .sarif, .junit, .markdown, .html])
  func aPlaceThatIsAGapTooIsShownOnce(format: ReportFormat) {
    var value = OpaquePlace.built("Documents/state.json", at: "auth")
    value.format = "OpenSSL"
    var report = Report.built(opaque: [.built("Documents/default.realm"), value])
    report.gaps = [
      ("Documents/default.realm", "appears to be an encrypted Realm (--key-file)"),
      ("Documents/state.json", "OpenSSL enc: not decrypted, so only searched as raw bytes, at auth › base64"),
      ("Documents/state.json", "a private key is protected by a password, at pem"),
    ].map { Gap(input: "container", container: builtApp, path: $0, reason: .encrypted, detail: $1) }
    let page = format.render(report)
    for once in ["default.realm", "an encrypted Realm", "OpenSSL", "a private key"] {
      #expect(page.ranges(of: once).count == 1, "\(once)")
    }
  }

  @Test func inABatchEachAppHasItsOwn() throws {
    let report = try Report(merging: [.built(opaque: [vault]), .built(app: "org.other")])
    #expect(text(report).contains("gaps unopened com.example.app - - - - - 1 and 1 more"))
    let chapters = ReportFormat.markdown.render(report).split(separator: "\n## ")
    #expect(chapters.first { $0.hasPrefix(builtApp) }?.contains("No open issue was found, with 1 place") == true)
    #expect(chapters.first { $0.hasPrefix("org.other") }?.contains("not opened") == false)
  }

  @Test(arguments: ReportFormat.all) func theirNamesStayText(format: ReportFormat) {
    let page = format.render(.built(opaque: [.built("a\u{1B}[2J", at: "<script>x ::error::")]))
    #expect(!page.contains("\u{1B}") && !page.contains(" ::error"))
    #expect(format != .html || !page.contains("<script>x"))
  }
}
