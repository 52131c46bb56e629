import AtRestReading

/// Something that could not be read, by its path from the input's root.
typealias SourceProblem = (path: String, error: ReadError)

/// A kind of file that can be given as an input.
protocol FileSource: Sendable {
  /// Nil if the file is of another kind.
  func open(_ file: InputFile, options: InputOptions) throws -> OpenedFile?
}

/// A kind of folder that is, or holds, containers. It may lie at any depth of an input.
protocol FolderSource: Sendable {
  /// Nil if the folder is of another kind. Throws if it is of this kind but cannot be opened.
  func open(_ folder: InputFolder, options: InputOptions) throws -> OpenedFolder?
}

/// The sources, in the order in which they are asked.
enum SourceRegistry {
  static let files: [any FileSource] = [ZipSource(), TarSource(), KeychainDumpSource(), SingleFileSource()]

  static let folders: [any FolderSource] = [
    RecordedContainerSource(), OldBackupSource(), BackupSource(), BrokenBackupSource(), XcodeExportSource(),
    IMazingExportSource(), AssumedContainerSource(),
  ]
}

struct InputFile {
  let node: Node
  let entry: Entry
  let source: any ByteSource
  /// Its first 4 KiB.
  let head: [UInt8]
  /// As the tester wrote it.
  let name: String
  let hostPath: String
}

struct InputFolder {
  let node: Node
  let children: [Node]
  /// From the input's root.
  let path: String
  /// Whether the input holds nothing else, so that the tester must have meant this folder.
  let isAlone: Bool
}

/// The remainder has no default, so that a source has to say what became of the bytes that it did not understand.
struct OpenedFile {
  enum Content {
    /// Files and folders, among which the folder sources look for containers.
    case tree(Node, problems: [SourceProblem])
    case containers([Container])
  }

  let content: Content
  let remainder: Remainder
  var warnings: [String] = []
}

struct OpenedFolder {
  let containers: [Container]
  /// The children that are in none of the containers. The search goes on in them.
  let remainder: [Node]
  var notes: [String] = []
  /// Damage that may have cost any container some files.
  var problems: [SourceProblem] = []
}
