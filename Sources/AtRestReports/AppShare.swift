import AtRestFindings
import AtRestModel

/// One install's share of a report, or all that is of no app.
struct AppShare {
  fileprivate struct Key: Hashable {
    let input: String
    let id: String
    var root: String?
  }

  /// Nil for what is outside the apps.
  let main: ContainerSummary?
  /// With its own containers, findings, gaps and opaque places only, so that no other app's evidence passes its tests.
  let report: Report
  /// Those of the whole report, so that their ids are the JSON's. Worst first.
  let issues: [Report.Issue]
  let observations: [Report.Issue]
  let accepted: [Report.Issue]
  let checklist: [ChecklistItem]

  fileprivate init(main: ContainerSummary?, report: Report, open: [Report.Issue], accepted: [Report.Issue]) {
    self.main = main
    self.report = report
    issues = open.filter { $0.severity > .info }
    observations = open.filter { $0.severity == .info }
    self.accepted = accepted
    checklist = report.checklist
  }

  var name: String? { main.map { report.containers.compactMap(\.appName).first ?? $0.id } }
  var version: String? { main?.appVersion ?? report.containers.compactMap(\.appVersion).first }

  /// How many issues it has of each severity, worst first.
  var counts: [Int] { Severity.ofIssues.map { severity in issues.count { $0.severity == severity } } }
}

extension Severity {
  /// Worst first. What is only `info` is an observation.
  static let ofIssues = allCases.reversed().filter { $0 > .info }
}

extension Report {
  /// The worst app first. A report on one app, or on none, is one share.
  var appShares: [AppShare] {
    let mains = mainContainers
    let all = issues
    let open = all.keeping(.open)
    let accepted = all.keeping(.accepted)
    guard mains.count > 1 else { return [AppShare(main: mains.first, report: self, open: open, accepted: accepted)] }

    let owners = owners(among: mains)
    func owner(_ finding: Finding) -> Int? {
      let listed = owners[.init(input: finding.input, id: finding.container, root: finding.containerRoot)]
      // A bundle that is only evidence is in no list, but has the app's id.
      guard listed == nil, finding.rule == Rule.keyInBundle.id else { return listed }
      return mains.firstIndex { $0.id == finding.container }
    }
    let containersByApp = Dictionary(grouping: containers) { owners[.init(input: $0.input, id: $0.id, root: $0.root)] }
    let findingsByApp = Dictionary(grouping: findings, by: owner)
    let omittedByApp = Dictionary(grouping: omitted?.findings ?? [], by: owner)
    let openByApp = Dictionary(grouping: open) { owner($0.worst) }
    let acceptedByApp = Dictionary(grouping: accepted) { owner($0.worst) }
    let gapsByContainer = Dictionary(grouping: gaps) { AppShare.Key(input: $0.input, id: $0.container) }
    let opaqueByApp = Dictionary(grouping: opaque) { owners[.init(input: $0.input, id: $0.container)] }
    let exclusionsByContainer = Dictionary(grouping: exclusions, by: \.container)
    let common = gapsOfAnyApp(owners: owners)
    let commonByInput = Dictionary(grouping: common, by: \.input)
    let searched = Set(containers.map(\.input))
    let ofCaptures = common.filter { !searched.contains($0.input) }

    func share(of index: Int?) -> AppShare {
      var own = self
      own.containers = containersByApp[index] ?? []
      own.findings = findingsByApp[index] ?? []
      own.omitted?.findings = omittedByApp[index] ?? []
      own.gaps =
        own.containers.flatMap { gapsByContainer[.init(input: $0.input, id: $0.id)] ?? [] }
        + own.containers.map(\.input).withoutRepeats.flatMap { commonByInput[$0] ?? [] } + ofCaptures
      own.opaque = opaqueByApp[index] ?? []
      own.exclusions = own.containers.flatMap { exclusionsByContainer[$0.id] ?? [] }
      own.changes = []
      own.deletedFiles = []
      own.normalise()
      return AppShare(
        main: index.map { mains[$0] }, report: own, open: openByApp[index] ?? [], accepted: acceptedByApp[index] ?? [])
    }
    let apps = mains.indices.map(share).sorted { $1.counts.lexicographicallyPrecedes($0.counts) }
    return apps + (openByApp[nil] == nil && acceptedByApp[nil] == nil ? [] : [share(of: nil)])
  }

  /// Damage to an archive or a backup may have lost any app's files, and a sealed keychain item may be any app's.
  private func gapsOfAnyApp(owners: [AppShare.Key: Int]) -> [Gap] {
    let keychains = Set(containers.filter { $0.kind == .keychain }.map(\.id))
    return gaps.filter { gap in
      owners[.init(input: gap.input, id: gap.container)] == nil
        && (gap.tests == nil || keychains.contains(gap.container))
    }
  }

  /// One for each install. A backup of an app is taken for the same install as its only copy.
  private var mainContainers: [ContainerSummary] {
    let kind: ContainerSummary.Kind = containers.contains { $0.kind == .app } ? .app : .bundle
    return containers.filter { $0.kind == kind }.sorted { $0.id < $1.id }.grouped(by: \.id).flatMap { installs in
      let copies = installs.filter { $0.coverage.contains(.wholeContainer) }
      return copies.count == 1 ? copies : installs
    }
  }

  /// The index of the install that each container is part of, with and without its root, since a gap has none.
  private func owners(among mains: [ContainerSummary]) -> [AppShare.Key: Int] {
    let installs = Dictionary(grouping: mains.indices) { mains[$0].id }
    var owners: [AppShare.Key: Int] = [:]
    for container in containers {
      func nearness(_ index: Int) -> Int {
        guard mains[index].input == container.input else { return -1 }
        return zip(mains[index].root + "/", container.root + "/").prefix { $0 == $1 }.count
      }
      guard let index = installs[container.app]?.max(by: { nearness($0) < nearness($1) }) else { continue }
      owners[.init(input: container.input, id: container.id, root: container.root)] = index
      owners[.init(input: container.input, id: container.id)] = index
    }
    return owners
  }
}
