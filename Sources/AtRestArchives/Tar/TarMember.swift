import AtRestReading
import AtRestSupport

/// What a tar's headers say about one member.
package struct TarMember: Sendable {
  package enum Kind: Sendable {
    case file, folder, hardLink
    /// A symlink or a special file.
    case other
  }

  package struct Attribute: Hashable, Sendable {
    package let name: String
    package let value: [UInt8]
  }

  /// With no component that is empty or `.`.
  package let path: String
  package let kind: Kind
  /// Empty unless it is a link.
  package let linkTarget: String
  package let attributes: [Attribute]
  /// Where its stored bytes start in the uncompressed archive.
  package let dataOffset: Int
  package internal(set) var storedSize: Int
  var holes: SparseMap?
  /// In seconds since 1970.
  var modified: Int?

  init(
    name: String, kind: Kind, linkTarget: String, attributes: [Attribute], dataOffset: Int, storedSize: Int,
    holes: SparseMap?
  ) {
    path = Self.normalized(name)
    self.kind = kind
    self.linkTarget = kind == .hardLink ? Self.normalized(linkTarget) : linkTarget
    self.attributes = attributes
    self.dataOffset = dataOffset
    self.storedSize = storedSize
    self.holes = holes
  }

  package var size: Int { holes?.size ?? storedSize }

  /// The same member with its stored bytes end to end, for when its holes are too large to read.
  package var withoutHoles: TarMember {
    var member = self
    member.holes = nil
    return member
  }

  /// The file, given a way to open its stored bytes.
  package func entry(stored: @escaping @Sendable () throws -> Content) -> Entry {
    var entry = Entry(path: path, size: size, storedSize: storedSize) { [holes] in
      let stored = try stored()
      return holes?.expanding(stored) ?? stored
    }
    entry.modified = modified
    return entry
  }

  /// The file in an uncompressed archive.
  package func entry(in archive: any ByteSource) -> Entry {
    entry { [dataOffset, storedSize] in .seekable(SourceSlice(of: archive, start: dataOffset, count: storedSize)) }
  }

  static func normalized(_ name: String) -> String {
    name.pathParts.filter { $0 != "." }.joined(separator: "/")
  }
}
