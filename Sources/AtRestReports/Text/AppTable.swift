import AtRestFindings
import AtRestModel

extension Report {
  /// The issues and gaps of each app in a batch, with its groups and extensions, worst first.
  func appTable(in layout: TextLayout) -> [String] {
    let all = appShares
    let shares = all.filter { !$0.issues.isEmpty || !$0.report.gaps.isEmpty || !$0.report.opaque.isEmpty }
    guard all.count(where: { $0.main != nil }) > 1, !shares.isEmpty else { return [] }
    let header = Severity.ofIssues.map(\.rawValue) + ["gaps"] + (opaque.isEmpty ? [] : ["unopened"])
    let room = max(8, layout.width - header.joined(separator: "  ").count - 4)
    let isAmbiguous = Set(shares.map(\.main?.id)).count < shares.count
    let rows = shares.map { share in
      let name = share.main.map { isAmbiguous ? "\($0.id) in \($0.input)" : $0.id } ?? "Outside the apps"
      let unopened = Unopened(share.report)
      let counts = share.counts + [unopened.otherGaps.count] + (opaque.isEmpty ? [] : [unopened.places.count])
      return [name.printable.elided(to: room)] + counts.map { $0 == 0 ? "-" : $0.grouped }
    }
    let others = all.count - shares.count
    return TextTable([["App"] + header] + rows, rightAligned: Set(1...header.count)).lines
      + (others > 0 ? layout.lines(("and \(others.grouped) more without issues or gaps", .dim), margin: 0) : [])
  }
}
