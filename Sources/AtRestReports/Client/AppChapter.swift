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
  private let text: IssueText

  static func all(of shares: [AppShare], names: LocalNames) -> [AppChapter] {
    // About fifty printed pages of issues, shared among the apps that have any.
    let limit = min(25, max(12, 150 / max(1, shares.count { !$0.issues.isEmpty })))
    var count = 0
    return zip(shares, distinctNames(of: shares, names: names)).enumerated().map { index, pair in
      let (share, name) = pair
      var writeUps = WriteUp.all(of: share.issues, atMost: limit)
      for index in writeUps.indices { writeUps[index].number = count + index + 1 }
      count += writeUps.count
      return AppChapter(
        share: share, name: name, anchor: "app-\(index + 1)", writeUps: writeUps, names: names,
        text: IssueText(share, names: names))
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
    blocks += writeUps.isEmpty ? [.paragraph("No open issue was found.")] : []
    blocks += (writeUps.count > 1 ? overview : []) + issues + rest(level: 3)
    blocks += share.main == nil ? [] : ChecklistText(self).short
    return .group(.app, blocks)
  }

  private var issues: [Block] { writeUps.map { text.full($0, level: 3) } }

  private func rest(level: Int) -> [Block] {
    let observations = text.observations(share.observations)
    let grid = ValueGrid(share, writeUps: writeUps)
    return Block.section("Observations", level: level, observations)
      + Block.section("Accepted risks", level: level, text.acceptedRisks(share.accepted))
      + Block.section("Where each value is", level: level, grid.blocks)
  }
}
