import AtRestKit
import AtRestSources
import TestSupport
import Testing

/// Containers that have lost their metadata.
@Suite struct ContainerNamingTests {
  private static let id = "com.example.my-app"
  private static let snapshot = "Library/SplashBoard/Snapshots/sceneID:\(id)-default/a.txt"
  private static let cache = "Library/Caches/\(id)/Cache.db"
  private static let group = "Library/Preferences/group.com.example.shared.plist"

  private func files(_ paths: [String]) -> [String: [UInt8]] {
    Dictionary(uniqueKeysWithValues: paths.map { ($0, "text".bytes) })
  }

  private func containers(_ paths: String...) throws -> [String] {
    try audit(files(paths)).containers.map { "\($0.kind.rawValue) \($0.id)" }
  }

  @Test(arguments: [
    snapshot, cache, "Library/SplashBoard/Snapshots/sceneID_\(id)-5B0E7C52-6E1F-4A57-9D0B-3C1A2F4E8D77/a.txt",
    "Library/SplashBoard/Snapshots/\(id) - {DEFAULT GROUP}/a.txt", "Library/Caches/Snapshots/\(id)/a.txt",
    "Library/Saved Application State/\(id).savedState/data.data", "Library/HTTPStorages/\(id)/httpstorages.sqlite",
  ])
  func isNamedByTheFoldersThatTheSystemMakes(path: String) throws {
    #expect(try containers(path) == ["app \(Self.id)"])
    let others = ["Library/Caches/com.google.maps/Cache.db", "Library/Preferences/com.google.gmp.measurement.plist"]
    #expect(try containers(path, others[0], others[1]) == ["app \(Self.id)"])
    #expect(try containers("one/\(path)", "notes.txt") == ["app \(Self.id)", "folder container"])
  }

  @Test(arguments: [
    [snapshot, "Library/Saved Application State/org.other.savedState/a"],
    [snapshot, "Library/Caches/org.other/Cache.db"],
    [cache, "Library/Caches/org.other/Cache.db"], ["Library/Caches/com.apple.WebKit.Networking/Cache.db"],
    ["Library/Caches/io.sentry/Cache.db"], ["Library/Caches/\(id)/other"], ["Library/Caches/images/Cache.db"],
    ["Library/Preferences/com.google.gmp.measurement.plist"], [group, "Documents/a", "tmp/a"],
  ])
  func isNotNamedByAGuess(paths: [String]) throws {
    #expect(try audit(files(paths)).containers.map { "\($0.kind.rawValue) \($0.id)" } == ["app container"])
  }

  @Test func theSystemsFoldersOutrankAStrangersPreferences() throws {
    let preferences = "Library/Preferences/org.vendor.sdk.plist"
    #expect(try containers(Self.snapshot, preferences) == ["app \(Self.id)"])
    #expect(try containers(Self.cache, preferences) == ["app org.vendor.sdk"])
  }

  @Test func knowsAGroupOnItsOwnOrBesideItsApp() throws {
    let group = "group group.com.example.shared"
    #expect(try containers(Self.group, "Library/Preferences/com.google.a.plist", "Shared/db") == [group])
    #expect(try containers("a/\(Self.snapshot)", "b/\(Self.group)", "b/Shared/db") == ["app \(Self.id)", group])
    #expect(try containers("group.com.example.shared/db") == [group])
    let finding = try #require(audit(files([Self.group]).merging(["Shared/db": secret.bytes]) { $1 }).findings.first)
    #expect(Set(finding.concerns) == [.appGroup, .backedUp])
  }

  @Test func anAppsOwnFoldersAreNoContainers() throws {
    let inner = "Documents/group.com.example.shared/db"
    #expect(try containers(Self.snapshot, inner, "Extra/a") == ["app \(Self.id)"])
  }

  @Test func remembersWhatItWasCalledBefore() throws {
    let stranger = "Library/Preferences/org.vendor.sdk.plist"
    let folder = try TemporaryFolder(
      files([
        "a/\(Self.snapshot)", "a/tmp/a", "b/\(Self.snapshot)", "b/\(stranger)", "c/\(Self.snapshot)", "d/\(stranger)",
      ]))
    let containers = try Input(path: folder.path).containers.sorted { $0.root < $1.root }
    #expect(
      containers.map { $0.former.map { [$0.id, $0.folder] } } == [["", ""], ["org.vendor.sdk", ""], ["", "c"], nil])
  }

  @Test func aLeakIsFixedAlthoughItsContainerHasGainedAName() throws {
    let folder = try TemporaryFolder(["Documents/a": secret.bytes])
    let before = try audit(path: folder.path)
    try folder.write("Documents/a", "text".bytes)
    try folder.write(Self.cache, "text".bytes)
    let after = try audit(path: folder.path)
    #expect(after.containers.map(\.id) == [Self.id])
    #expect(ReportDiff(from: before, to: after).fixed.map(\.path) == ["Documents/a"])
  }
}
