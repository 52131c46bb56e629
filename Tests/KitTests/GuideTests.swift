import AtRestKit
import Testing

@testable import AtRestFindings

@Suite struct GuideTests {
  private typealias Change = (inout Finding) -> Void

  private var changes: [Change] {
    [
      { $0.rule = Rule.keyInBundle.id }, { $0.title = "Another" }, { $0.seed = "cvv" }, { $0.seed = nil },
      { $0.kind = .email }, { $0.kind = .pin }, { $0.state = .deleted }, { $0.concerns.append(.signedOut) },
      { $0.containerKind = .bundle }, { $0.trail = [Finding.Step(format: "sqlite", at: "cvc")] },
      { $0.backup = BackupExposure(.excluded, .recorded, "flagged") },
      { $0.protection = ProtectionExposure(.complete, .recorded, "listed") }, { $0.fileSharing = true },
      { $0.thirdParty = "Sentry" }, { $0.valueGroups = ["1": 3] }, { $0.severity = .info }, { $0.value = "other" },
      { $0.path = "Library/Caches/app.log" }, { $0.location = "elsewhere" }, { $0.detail = "it opens a.db" },
      { $0.accepted = "known" }, { $0.copies = 9 },
    ]
  }

  @Test func aFindingGetsItsOwnGuidanceWhateverCameBefore() {
    let starts: [Finding] = [
      .built(), .built(seed: .pin, path: "Documents/a.db"), .built(.otherToken), .built(.snapshot),
      .encrypted(.inKeychain),
    ]
    let guide = Guide()
    for start in starts {
      for change in changes {
        var finding = start
        change(&finding)
        _ = guide.guidance(for: start)
        let guidance = guide.guidance(for: finding)
        #expect(guidance.fix == finding.fix && guidance.impact == finding.impact)
        #expect(guidance.readableBy == finding.readableBy && guidance.references == finding.references)
        #expect(guidance.title == [finding].title)
      }
    }
  }
}
