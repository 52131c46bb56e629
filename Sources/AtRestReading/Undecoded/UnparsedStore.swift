import AtRestModel
import AtRestSupport

/// A store that is known by its signature and keeps its values in the clear. Searching it as binary data misses
/// nothing, so it is no gap, but cannot tell its live data from what it has freed.
enum UnparsedStore {
  private static let lmdb = Format("LMDB", [.database, .hidesDeletion])

  static func format(ofFileStarting bytes: Bytes) -> Format? {
    // The magic follows the header of page 0, whose size depends on the word size and the version.
    let isLMDB = bytes.uint32(at: 0) == 0 && [12, 16, 24].contains { bytes.uint32(at: $0) == 0xDEC0_EFBE }
    return isLMDB ? lmdb : nil
  }
}
