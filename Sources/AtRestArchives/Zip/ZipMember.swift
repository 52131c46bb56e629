import AtRestReading
import AtRestSupport

/// One file, folder or link in a zip archive.
package struct ZipMember: Sendable {
  package enum Kind: Sendable {
    case file, folder
    /// Its content is the link's target.
    case symlink
  }

  /// Deflate cannot expand by more than this.
  private static let largestRatio = 1032

  /// Never starts or ends with `/`, but may hold `..`. Empty for the root folder.
  package let path: String
  package let kind: Kind
  package let comment: [UInt8]
  private let extraFields: [UInt8]
  let header: ZipHeader
  /// Where the directory lists it. Nil if it was recovered.
  let directoryOffset: Int?
  private let source: any ByteSource

  init(
    name: Bytes, extraFields: Bytes, comment: Bytes, unixMode: Int?, header: ZipHeader, directoryOffset: Int?,
    source: any ByteSource
  ) {
    let name = ZipName(name, extraFields: extraFields, isFromUnix: unixMode != nil)
    let type = (unixMode ?? 0) & 0o170000
    // Whatever has content is no folder, or a name could hide it.
    let isFolder = (name.endsInSeparator || type == 0o040000) && header.size == 0 && header.compressedSize <= 32
    kind = isFolder ? .folder : type == 0o120000 ? .symlink : .file
    path = name.path
    self.comment = comment.array
    self.extraFields = extraFields.array
    self.header = header
    self.directoryOffset = directoryOffset
    self.source = source
  }

  /// The data of an extra field of the central directory, or of the local header if the member was recovered.
  package func extraField(_ id: UInt16) -> [UInt8]? { extraFields.withBytes { $0.zipExtraField(id)?.array } }

  /// The content. Opening it throws if the member is encrypted or compressed in an unknown way.
  package var entry: Entry {
    let storedSize = min(header.compressedSize, source.size)
    let largest = header.method == 0 ? storedSize : header.method == 8 ? storedSize * Self.largestRatio : .max
    var entry = Entry(path: path, size: min(header.size, largest), storedSize: storedSize) { [header, source] in
      try header.openContent(in: source)
    }
    entry.modified = extraFields.withBytes(ZipTime.seconds(inExtraFields:)) ?? ZipTime.seconds(dos: header.dosTime)
    return entry
  }
}
