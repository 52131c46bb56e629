import AtRestFormats
import AtRestModel
import AtRestSupport

/// The concerns that follow from what kind of place a file is.
struct PlaceConcerns {
  let concerns: [Concern]
  let isDeviceLog: Bool

  /// `entry` is read only if its name does not tell a log or a memory dump.
  init(of result: StoreResult, entry: Entry?, in target: AuditTarget) {
    // A backup's domain stands for a folder, and a single file's folder says as much as its name.
    let full = "/" + target.container.root.appendingPath(result.path).lowercased()
    let path =
      target.container.belongsToApp ? "/" + result.path.lowercased() : "/" + target.inputName.lowercased() + full
    let name = result.path.lastPathPart.lowercased()
    let head = (try? entry?.head(512)).map { buffer in withExtendedLifetime(buffer) { buffer.bytes.array } } ?? []
    isDeviceLog = head.withBytes(Self.startsDeviceLog)
    let tests: [(Concern, Bool)] = [
      (.outsideContainer, target.isOutsideApp),
      (.appGroup, target.container.kind == .group),
      (.snapshot, result.remarks.snapshot != nil),
      (
        .keyboardCache,
        path.contains("/library/keyboard/") || name.hasPrefix("dynamic-lexicon") || name.hasSuffix("dynamic-text.dat")
      ),
      (.pasteboard, path.contains("com.apple.pasteboard") || path.contains("com.apple.uikit.pboard")),
      (.savedState, path.contains("/saved application state/") || path.contains(".savedstate/")),
      (.memoryDump, Self.isMemoryDump(name: name, head: head)),
      (
        .log,
        result.remarks.format?.traits.contains(.database) != true && (isDeviceLog || Self.isLog(path: path, name: name))
      ),
      (.userDefaults, path.parentPath.hasSuffix("/library/preferences")),
      (.httpCache, name == "cache.db" || path.contains("/fscacheddata/") || path.contains("/networkcache/")),
      (.cookie, head.starts(with: "cook".utf8)),
      (.webStorage, path.contains("/websitedata/") || name.hasSuffix(".localstorage")),
      (.encryptedStore, result.wasDecrypted),
    ]
    concerns = tests.filter(\.1).map(\.0)
  }

  func of(_ sighting: Sighting) -> [Concern] {
    let tests: [(Concern, Bool)] = [
      (.weakMatch, sighting.isWeak), (.fileName, sighting.trail.first == .fileName),
      (.httpCache, sighting.trail.contains { $0.role == .url }), (.unsaltedHash, sighting.isDigest),
      (.remnant, sighting.isDeleted),
    ]
    return (concerns + tests.filter(\.1).map(\.0)).withoutRepeats
  }

  private static func isLog(path: String, name: String) -> Bool {
    let words = name.identifierWords
    return
      path.parentPath.hasSuffix("/logs") || path.contains("/library/logs/") || path.contains(".logarchive/")
      || words.contains { ["log", "syslog", "oslog", "ips", "crash"].contains($0) }

  }

  /// What `idevicesyslog` and `log stream` print.
  private static func startsDeviceLog(_ head: Bytes) -> Bool {
    [
      "<Notice>: ", "<Error>: ", "<Debug>: ", "<Info>: ", "Filtering the log data",
      "Timestamp                       Thread",
    ]
    .contains { $0.withBytes { head.firstIndex(of: $0) != nil } }
  }

  /// By the names that dumping tools use, or a Mach-O core file's header.
  private static func isMemoryDump(name: String, head: [UInt8]) -> Bool {
    let isCore = head.withBytes {
      $0.littleEndian(UInt32.self, at: 0) == 0xFEED_FACF && $0.littleEndian(UInt32.self, at: 12) == 4
    }
    return isCore || ["_dump.data", ".dmp", ".mem", ".core", ".vmem"].contains(where: name.hasSuffix)
      || name.identifierWords.contains { $0 == "memory" || $0 == "memdump" } && !name.hasSuffix(".json")
        && !name.hasSuffix(".plist")
  }
}
