import AtRestFindings
import AtRestModel

/// All that the client's report says of one app.
struct AppChapter {
  let share: AppShare
  /// Unlike any other chapter's.
  let name: String
  let anchor: String
  let writeUps: [WriteUp]
  private let names: LocalNames
  private let text: WriteUpText
  /// Whether its issues are only listed, since it comes late in a batch that is too large to print in full.
  private let isBrief: Bool

  static func all(of shares: [AppShare], names: LocalNames) -> [AppChapter] {
    let limit = min(25, max(12, 150 / max(1, shares.count { !$0.issues.isEmpty })))
    let writeUps = shares.map { WriteUp.all(of: $0.issues, atMost: limit) }
    let total = writeUps.joined().count
    let mostPlaces = total > 30 ? 4 : 12
    let isLarge = total > 200 || writeUps.joined().reduce(0) { $0 + $1.findings.count } > 1000
    var count = 0
    return distinctNames(of: shares, names: names).enumerated().map { index, name in
      var own = writeUps[index]
      for index in own.indices { own[index].number = count + index + 1 }
      let isBrief = isLarge && count >= 50
      count += own.count
      return AppChapter(
        share: shares[index], name: name, anchor: "app-\(index + 1)", writeUps: own, names: names,
        text: WriteUpText(shares[index], names: names, mostPlaces: mostPlaces), isBrief: isBrief)
    }
  }

  private static func distinctNames(of shares: [AppShare], names: LocalNames) -> [String] {
    let plain = shares.map { $0.name.map { names.shortened($0) } ?? "Outside the apps" }
    var distinct = plain
    for alike in shares.indices.grouped(by: { plain[$0] }) where alike.count > 1 {
      let mains = alike.compactMap { shares[$0].main }
      let folders = mains.map { String($0.root.split(separator: "/").last ?? "") }
      let choices = [mains.map(\.id), mains.map { names[$0.input] }, folders]
      let marks = choices.first { Set($0).count == alike.count } ?? alike.indices.map { "copy \($0 + 1)" }
      for (index, mark) in zip(alike, marks) {
        distinct[index] = mark.hasPrefix(plain[index]) ? mark : "\(plain[index]), \(mark)"
      }
    }
    return distinct
  }

  var identity: [(label: String, text: Phrase)] {
    guard let main = share.main, let name = share.name else { return [] }
    let id = names.shortened(main.id)
    let app: Phrase = name == main.id ? "\(code: id)" : "\(name) (\(code: id))"
    return [("App", app)] + [share.version].compactMap { $0 }.map { ("Version", "\($0)") }
  }

  var overview: [Block] { text.overview(of: writeUps) }

  var alone: [Block] { Block.section("Issues", level: 2, issues) + rest(level: 2) }

  var inBatch: Block {
    let inputs = share.report.containers.map { names[$0.input] }.withoutRepeats.listed(atMost: 3)
    var blocks: [Block] = [
      .group(.cover, [.heading(level: 2, "\(name)", anchor: anchor), .facts(identity + [("From", "\(inputs)")])])
    ]
    if writeUps.isEmpty {
      let outcome = share.report.omitted?.summary == nil ? "was found" : "is listed"
      blocks.append(.paragraph("No open issue \(outcome)\(share.report.unopenedCount.map { ", with \($0)" } ?? "")."))
    } else if isBrief {
      blocks += text.overview(of: writeUps, isLinked: false)
      blocks.append(.paragraph("\(faint: "The JSON report has the impact, the places and the fix of each.")"))
    } else {
      blocks += (writeUps.count > 1 ? overview : []) + issues
    }
    blocks += rest(level: 3)
    blocks += share.main == nil ? [] : ChecklistText(self).short(remarkingOnPasses: share.report.unopenedCount)
    return .group(.app, blocks)
  }

  private var issues: [Block] { writeUps.map { text.full($0, level: 3) } }

  private func rest(level: Int) -> [Block] {
    let observations = text.observations(share.observations.filter { !$0.isDoneRight })
    let grid = isBrief ? [] : ValueGrid(share, writeUps: writeUps).blocks
    return Block.section("Observations", level: level, observations)
      + Block.section("Done right", level: level, text.observations(share.observations.filter(\.isDoneRight)))
      + Block.section("Accepted risks", level: level, text.acceptedRisks(share.accepted))
      + Block.section("Where each value is", level: level, grid)
  }
}
