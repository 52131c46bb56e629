/// A container, or a folder or file that is none.
public struct ContainerSummary: Sendable, Hashable {
  /// An open set, so that a report from a later version can still be read.
  public struct Kind: RawRepresentable, Sendable, Hashable, Codable {
    public let rawValue: String

    public init(rawValue: String) {
      self.rawValue = rawValue
    }

    public static let app = Kind(rawValue: "app")
    public static let group = Kind(rawValue: "group")
    public static let appExtension = Kind(rawValue: "extension")
    /// The installed app itself.
    public static let bundle = Kind(rawValue: "bundle")
    public static let system = Kind(rawValue: "system")
    /// The keychain items of one access group.
    public static let keychain = Kind(rawValue: "keychain")
    /// Files that are in no container.
    public static let folder = Kind(rawValue: "folder")
    public static let file = Kind(rawValue: "file")
    /// The bytes of an archive or a dump that are in none of its files or items. Listed only if it has a finding or a gap.
    public static let remainder = Kind(rawValue: "remainder")

    /// Whether what it holds is one app's doing.
    package var belongsToApp: Bool { [.app, .group, .appExtension, .bundle].contains(self) }
    /// Whether its files are in no container, so that the tester may have made and named them.
    package var isLoose: Bool { self == .file || self == .folder }
  }

  /// The bundle or group identifier where it is known, else the folder's name.
  public var id: String
  public var input: String
  /// Where the container is in the input. Empty if it is the input.
  public var root: String
  public var kind: Kind
  public var files: Int
  public var bytes: Int
  /// How many files of each format were decoded. The others were searched as text or as raw bytes.
  public var formats: [String: Int] = [:]
  /// The id of the app that it is part of, or else its own.
  public var app: String
  /// The name under the app's icon, where its bundle or a backup says it.
  public var appName: String?
  /// Such as "4.2 (871)", where its bundle or a backup says it.
  public var appVersion: String?
  /// What there was evidence for, which decides the checklist.
  public var coverage: [Coverage] = []

  package init(id: String, input: String, root: String, kind: Kind, files: Int, bytes: Int) {
    self.id = id
    app = id
    self.input = input
    self.root = root
    self.kind = kind
    self.files = files
    self.bytes = bytes
  }
}
