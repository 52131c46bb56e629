import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport
import Foundation

/// A development build on a stock phone, through Xcode's `devicectl`.
package struct DevelopmentBuildRoute: Route {
  private struct AppList: Decodable {
    struct Result: Decodable {
      let apps: [App]
    }

    let result: Result
  }

  private struct App: Decodable {
    let bundleIdentifier: String
    let builtByDeveloper: Bool?
    let appGroupIdentifiers: [String]?
  }

  // A copy has no metadata, so its place has to show its kind, as on a phone.
  private static let appsFolder = "Containers/Data/Application"
  private static let groupsFolder = "Containers/Shared/AppGroup"
  /// Only newer versions of Xcode have it.
  private static let groupsOption = "--include-app-group-identifiers"
  private static let advice =
    "Unlock the phone, connect it, and check that 'xcrun devicectl list devices' shows it as available"

  package let name = CaseManifest.developmentBuildRoute
  /// Its name or UDID.
  package let device: String
  private let groups: [String]

  /// `groups` are app groups to take besides those that devicectl names.
  package init(device: String, groups: [String]) {
    self.device = device
    self.groups = groups
  }

  package func plan(for draft: Draft) -> [[String]] {
    let ids = [draft.app, "GROUP"] + groups
    return [infoCommand(for: draft) + [Self.groupsOption]] + ids.map { command(copying: $0, for: draft) }
      + [archiver(for: draft).command(archiving: ids.map { Self.folder(of: $0, for: draft) })]
  }

  package func take(into draft: Draft) throws {
    draft.progress("Looking for \(draft.app)")
    let app = try findApp(for: draft)
    guard app.builtByDeveloper != false else {
      throw AuditError("\(draft.app) is no development build, so the phone gives its files only in a backup (--backup)")
    }
    let parents = [Self.appsFolder, Self.groupsFolder].flatMap { $0.lineage.dropLast().reversed() }
    for parent in parents.withoutRepeats { try draft.makeFolder(draft.scratch(parent)) }
    let copied = try copy(draft.app, into: draft)
    guard copied.status == 0 else {
      throw AuditError("the container of \(draft.app) did not arrive whole: \(copied.lastWords). \(Self.advice)")
    }
    let taken = try [draft.app] + takeGroups(groups + (app.appGroupIdentifiers ?? []), into: draft)
    try archiver(for: draft).archive(
      taken.map { Self.folder(of: $0, for: draft) }, as: CaseLayout.containers, for: draft)
    draft.took(CaseLayout.containers, taken.joined(separator: ", "))
    if app.appGroupIdentifiers == nil {
      draft.note("This devicectl names no app groups, so only those that you named were taken (pull --group ID).")
    }
    draft.note(
      "No extensions, bundle, protection classes or keychain dump: devicectl copies only data and group containers, "
        + "and may drop their extended attributes. A backup and the .ipa add to them (--evidence).")
  }

  private func findApp(for draft: Draft) throws -> App {
    var finished = try draft.programs.run(infoCommand(for: draft) + [Self.groupsOption])
    if finished.status != 0 && finished.errors.contains(Self.groupsOption) {
      finished = try draft.programs.run(infoCommand(for: draft))
    }
    guard finished.status == 0, let json = FileManager.default.contents(atPath: draft.scratch("apps.json")),
      let list = try? JSONDecoder().decode(AppList.self, from: json)
    else { throw AuditError("the phone did not list its apps: \(finished.lastWords). \(Self.advice)") }
    guard let app = list.result.apps.first(where: { $0.bundleIdentifier == draft.app }) else {
      throw AuditError("the phone has no app \(draft.app); 'xcrun devicectl device info apps' lists its apps")
    }
    return app
  }

  /// Returns those that were copied. A phone may keep one group back, but one that has gone or locked ends the pull.
  private func takeGroups(_ ids: [String], into draft: Draft) throws -> [String] {
    var taken: [String] = []
    for id in ids.withoutRepeats where id != draft.app {
      let finished = id.isIdentifier ? try copy(id, into: draft) : nil
      if finished?.status == 0 {
        taken.append(id)
        continue
      }
      if let finished {
        guard !finished.errors.contains(/(?i)\blocked|Operation not permitted/) else {
          throw AuditError("the phone seems to be locked: \(finished.lastWords). \(Self.advice)")
        }
        _ = try findApp(for: draft)
      }
      let cause = finished?.lastWords ?? "that is no group's id"
      draft.add([.init(path: CaseLayout.containers, detail: "the pull could not copy the app group \(id): \(cause)")])
    }
    return taken
  }

  private func copy(_ id: String, into draft: Draft) throws -> Finished {
    draft.progress("Copying \(id)")
    return try draft.programs.run(command(copying: id, for: draft))
  }

  private func infoCommand(for draft: Draft) -> [String] {
    ["xcrun", "devicectl", "device", "info", "apps", "--device", device, "--bundle-id", draft.app]
      + ["--json-output", draft.scratch("apps.json")]
  }

  private func command(copying id: String, for draft: Draft) -> [String] {
    let type = id == draft.app ? "appDataContainer" : "appGroupDataContainer"
    return ["xcrun", "devicectl", "device", "copy", "from", "--device", device, "--domain-type", type]
      + ["--domain-identifier", id, "--source", "/", "--destination", draft.scratch(Self.folder(of: id, for: draft))]
  }

  private func archiver(for draft: Draft) -> Archiver { Archiver(host: .thisComputer, root: draft.scratch("")) }

  private static func folder(of id: String, for draft: Draft) -> String {
    (id == draft.app ? appsFolder : groupsFolder).appendingPath(id)
  }
}
