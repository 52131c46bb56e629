import AtRestKit
import Foundation
import Testing

/// What the reports make of where a value's key came from.
@Suite struct KeyWordingTests {
  private func failed(_ report: Report) -> [String] { report.checklist.filter { $0.status == .fail }.map(\.topic) }

  @Test(arguments: [
    (PlaceFacts.Key.inBundle, "a key that ships with the app"), (.inFile, "a key that lies in a file"),
    (.fromPIN, "the PIN alone"),
  ])
  func anExposedKeyFailsWhatPlainTextDoes(key: PlaceFacts.Key, words: String) {
    let report = Report.built([.encrypted(key)])
    #expect(failed(report) == failed(.built([.built()])) && failed(report).contains("private storage"))
    #expect(report.issues[0].title == "The password is in UserDefaults, encrypted with \(words)")
    #expect(report.issues[0].fix.contains("as exposed as plain text"))
    #expect(report.findings[0].concerns.contains(.encryptedStore))
  }

  @Test(arguments: [PlaceFacts.Key.inKeychain, .fromPassword])
  func aSafeKeyIsDoneRightInEveryFormat(key: PlaceFacts.Key) {
    let finding = Finding.built(seed: .card, path: "Library/Logs/a.log") { facts in
      facts.key = key
      facts.hasClassNone = true
      facts.isShared = true
    }
    #expect(finding.fix.hasPrefix("Nothing to fix: the app encrypts it") && !finding.fix.contains("NSFileProtection"))
    #expect(finding.readableBy.hasPrefix("Not readable without"))
    let report = Report.built([.encrypted(key)])
    #expect(failed(.built([finding])) == [] && report.verdict() == .clean)
    let text = ReportFormat.text.render(report)
    #expect(text.contains("Done right     The password is in UserDefaults, encrypted with"))
    #expect(text.contains("No issues; 1 done right") && !text.contains("orth a look"))
    let markdown = ReportFormat.markdown.render(report)
    #expect(markdown.contains("## Done right") && markdown.contains("only in data that is properly encrypted"))
    for format in [ReportFormat.sarif, .junit] {
      #expect(format.render(report).contains("password is properly encrypted"))
    }
  }

  @Test func afterSignOutASafeKeyFailsOnlyThatTest() {
    let finding = Finding.built { facts in
      facts.key = .inKeychain
      facts.isSignedOut = true
      facts.hasClassNone = true
    }
    #expect(failed(.built([finding])) == ["data left after sign-out"])
    #expect(finding.fix == "Delete the data and its key at sign-out.")
  }

  @Test func aSaltedHashOfAPINHasAFixOfItsOwn() {
    func issue(_ kind: Seed.Kind) -> Report.Issue {
      let finding = Finding.built(seed: kind) { facts in
        facts.isDigest = true
        facts.isVerifier = true
      }
      return Report.built([finding]).issues[0]
    }
    #expect(issue(.pin).title == "The PIN is in UserDefaults, as a salted hash")
    #expect(issue(.pin).fix.contains("at most a million") && issue(.password).fix.contains("Argon2"))
    #expect(issue(.password).impact.contains("test guesses"))
  }

  @Test func theRulesAboutKeysFailTheTestOfKeys() {
    let inBundle = Report.built([.key(.keyInBundle, opening: "Documents/vault")])
    #expect(failed(inBundle) == ["keys in files", "secrets in the app's code"])
    #expect(["MASWE-0003", "MASWE-0004", "CWE-321"].allSatisfy(inBundle.findings[0].references.contains))
    #expect(ReportFormat.text.render(inBundle).contains("App.app: App "))
    #expect(ReportFormat.sarif.render(inBundle).contains("key-in-bundle/high"))
    let fromPIN = Report.built([.built(.keyFromPIN, path: "Documents/vault", at: "")])
    #expect(failed(fromPIN).contains("keys in files") && fromPIN.issues[0].title == Rule.keyFromPIN.summary)
    #expect(fromPIN.findings[0].readableBy.hasPrefix("After trying every PIN"))
  }

  @Test func inABatchTheKeyOfAnUnlistedBundleIsItsApps() throws {
    let apps = [Report.built([.key(.keyInBundle, opening: "a")]), .built(app: "org.other")]
    let text = ReportFormat.text.render(try Report(merging: apps))
    #expect(text.contains(#/com\.example\.app +- +1\b/#) && !text.contains("Outside the apps"))
  }

  @Test func theCommandNamesWhatOpensTheValue() throws {
    var finding = Finding.encrypted(.inBundle, path: "a")
    finding.keyEvidence = "My App.app"
    #expect(finding.showCommand == "atrest show container a --at session --evidence 'My App.app'")
    #expect(try JSONDecoder().decode(Finding.self, from: JSONEncoder().encode(finding)) == finding)
    #expect(Finding.encrypted(.inFile, path: "a").showCommand == "atrest show container a --at session")
    #expect(Finding.encrypted(.given).showCommand.contains(#" --key-file "${KEYS:?"#))
    for key in [PlaceFacts.Key.fromPIN, .fromPassword] {
      #expect(Finding.encrypted(key).showCommand.contains(#" --seeds "${SEEDS:?"#))
    }
  }

  @Test(arguments: [
    (PlaceFacts.Key.inKeychain, PlaceFacts.Key.inBundle, true), (.fromPassword, .inFile, true),
    (.given, .fromPIN, true), (.inKeychain, .fromPassword, true), (.fromPassword, .inKeychain, false),
    (.inBundle, .inKeychain, false), (.inBundle, .inBundle, false),
  ])
  func aBaselineSeesAKeyGetWorse(old: PlaceFacts.Key, new: PlaceFacts.Key, isWorse: Bool) {
    // As after signing out, where the severity is the same with any key.
    func report(_ key: PlaceFacts.Key) -> Report {
      var finding = Finding.encrypted(key)
      finding.severity = .high
      return .built([finding])
    }
    #expect(ReportDiff(from: report(old), to: report(new)).new.count == (isWorse ? 1 : 0))
  }

  @Test func aBaselineOfTheFirstReleaseDidNotMarkAKeyInAFile() {
    var old = Finding.encrypted(.given)
    old.fingerprintVersion = 1
    #expect(ReportDiff(from: .built([old]), to: .built([.encrypted(.inFile)])).new == [])
  }

  @Test func saltingAHashIsNoWorse() {
    let unsalted = Report.built([.built { $0.isDigest = true }])
    let salted = Report.built([.built { $0.isVerifier = true }])
    #expect(ReportDiff(from: unsalted, to: salted).new == [])
    #expect(ReportDiff(from: salted, to: unsalted).new.count == 1)
  }
}
