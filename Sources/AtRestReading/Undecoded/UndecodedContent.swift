import AtRestModel
import AtRestSupport
import Synchronization

/// Tells whether bytes that no reader knows are known to hide something. That is a gap, and changes nothing about how
/// they are searched. A picture that nobody asked to have read is no gap, and is only counted.
final class UndecodedContent: Sendable {
  struct Kind {
    let name: String
    var reason = Gap.Reason.unsupported
    var isSnapshot = false
  }

  /// A signature alone is no picture.
  private static let smallestPicture = 64

  private let includesEveryPicture: Bool
  private let pictureCount = Atomic(0)
  /// Refuses nearly every value with one look-up.
  private let isFirstByteOfMagic: [Bool]
  private let formatsByFirstByte: [[UndecodedFormat]]

  init(includesEveryPicture: Bool) {
    self.includesEveryPicture = includesEveryPicture
    formatsByFirstByte = (0...UInt8.max).map { byte in
      UndecodedFormat.all.filter { format in format.magics.contains { $0[0] == byte } }
    }
    isFirstByteOfMagic = zip(0...UInt8.max, formatsByFirstByte).map { byte, formats in
      !formats.isEmpty || UndecodedPicture.firstBytes.contains(byte)
    }
  }

  /// How many pictures `kind` has let pass so far.
  var unreadPictures: Int { pictureCount.load(ordering: .relaxed) }

  func add(unreadPictures count: Int) { pictureCount.add(count, ordering: .relaxed) }

  /// `store` is there only if the bytes are a file, or its start.
  @inline(__always) func kind(of bytes: Bytes, store: Store?, isGuess: Bool) -> Kind? {
    guard isFirstByteOfMagic[Int(bytes[0])] || store != nil || includesEveryPicture else { return nil }
    return picture(bytes, store: store) ?? format(of: bytes, isGuess: isGuess)
  }

  private func format(of bytes: Bytes, isGuess: Bool) -> Kind? {
    let format = formatsByFirstByte[Int(bytes[0])].first { $0.matches(bytes, isGuess: isGuess) }
    return format.map { Kind(name: $0.name, reason: $0.reason) }
  }

  private func picture(_ bytes: Bytes, store: Store?) -> Kind? {
    let folder = SnapshotFolder(of: store)
    guard folder != nil || includesEveryPicture else {
      if bytes.count >= Self.smallestPicture && UndecodedPicture.isAnyPicture(bytes) {
        add(unreadPictures: 1)
      }
      return nil
    }
    if let name = UndecodedPicture.name(of: bytes) { return Kind(name: "\(name) picture", isSnapshot: folder != nil) }
    // Finder and archivers leave hidden files in any folder.
    guard folder == .system, store?.main.name.first != ".", !bytes.looksLikeText else { return nil }
    // Their reader has listed what is wrong with them.
    guard PictureKind(bytes) == nil else { return nil }
    return Kind(name: "picture in an unknown encoding", isSnapshot: true)
  }
}
