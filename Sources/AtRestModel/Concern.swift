/// Something about a finding's place that makes it worse, or that changes how to fix it.
///
/// It is an open set, so that a report from a later version can still be read.
public struct Concern: RawRepresentable, Sendable, Hashable, Codable {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  public static let backedUp = Concern(rawValue: "backed-up")
  public static let userDefaults = Concern(rawValue: "user-defaults")
  public static let httpCache = Concern(rawValue: "http-cache")
  public static let cookie = Concern(rawValue: "cookie")
  public static let fileName = Concern(rawValue: "file-name")
  /// The value is stored as a hash without a salt, which a guess can be checked against.
  public static let unsaltedHash = Concern(rawValue: "unsalted-hash")
  /// The app deleted the value, but it can be recovered.
  public static let remnant = Concern(rawValue: "remnant")
  /// A short seed inside a longer word or in binary data, which is most likely chance.
  public static let weakMatch = Concern(rawValue: "weak-match")
}
