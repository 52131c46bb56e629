import AtRestFindings
import AtRestReading
import AtRestSources
import AtRestSupport
import Foundation

/// The time that one leak spent at one path. Times are by `Double.uptime`.
final class Stay {
  /// What two stays share if one value may have passed from one to the other.
  enum Link: Hashable {
    /// Detectors may call one value by different rules, depending on what else they see.
    case place(value: InputText, path: InputText, Place, isDeleted: Bool)
    case store(Subject, path: InputText)
    case file(Subject, FileIdentity)
    /// To save a file in one step, an app writes a draft and renames it. A draft that is vague has no place.
    case draft(Subject, Place?)
  }

  struct Subject: Hashable {
    let rule: String
    let seed: String?
    let isInFileName: Bool
  }

  typealias Place = Unmasked<[OwnedStep]>

  /// Anything shorter may be a step in saving a file.
  static let briefSeconds = 0.25
  private static let mostSecretsCompared = 3

  var leak: Leak
  /// Of its container, and its own, in the watched folder.
  let root: InputText
  let path: InputText
  var start: Double
  var end: Double?
  var file: FileIdentity?
  /// Whether it was read out of a half-written file.
  var isFromDamagedFile = false
  var wasThereAtStart = false

  init(_ leak: Leak, root: InputText, start: Double) {
    self.leak = leak
    self.root = root
    path = root.appendingPath(leak.path)
    self.start = start
  }

  var fingerprint: String { leak.identity.current }

  /// A watch may notice a file late, so this goes by the file's own age where that is known.
  var isBrief: Bool {
    guard let end, !wasThereAtStart else { return false }
    return end - min(start, file?.born ?? start) < Self.briefSeconds
  }

  /// Whether it says no more than that the value is somewhere in its store.
  var isVague: Bool { isFromDamagedFile || !leak.isLocated || leak.isDeleted }

  private var subject: Subject {
    Subject(rule: leak.rule.id, seed: leak.seedName, isInFileName: leak.concerns.contains(.fileName))
  }

  private var place: Place { leak.trail.part(\.place) }

  /// The same value in the same place, whatever it is called.
  func linksOfPlace(at path: InputText) -> [Link] {
    let secrets = leak.seedName == nil ? leak.secrets.sorted().prefix(Self.mostSecretsCompared) : []
    let values = secrets.isEmpty ? [InputText(leak.seedName ?? leak.rule.id)] : secrets
    return values.map { .place(value: $0, path: path, place, isDeleted: leak.isDeleted) }
  }

  func linkOfStore(at path: InputText) -> Link { .store(subject, path: path) }
  var linksOfFile: [Link] { file.map { [.file(subject, $0)] } ?? [] }
  var linkOfDraft: Link { .draft(subject, isVague ? nil : place) }

  /// Those by which another stay makes this one needless, if it is as severe.
  var linksToCover: [Link] { (isVague ? [linkOfStore(at: path)] : []) + linksOfFile }

  /// Those by which it can take over from another stay. Only a file that has just been put in place can from a draft.
  func links(isInNewFile: Bool) -> [Link] {
    linksOfPlace(at: path) + [linkOfStore(at: path)] + linksOfFile
      + (isInNewFile ? [.draft(subject, nil), .draft(subject, place)] : [])
  }
}

extension Double {
  /// For a time by `Double.uptime`: `2026-12-31T14:03:22+01:00`.
  var timestamp: String {
    Date(timeIntervalSinceNow: self - .uptime)
      .formatted(Date.ISO8601FormatStyle(timeZoneSeparator: .colon, timeZone: .current))
  }
}
