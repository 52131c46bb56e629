import AtRestInput
import AtRestModel

/// What a device said about its files: the protection classes and backup flags that a copy has lost.
package struct DeviceListing: Sendable {
  package struct Record: Sendable {
    /// From the container's root, which is itself the empty path.
    package var path: String
    /// The bundle or group id, where the listing says it.
    package var containerID: String?
    package var containerKind: ContainerSummary.Kind?
    /// The name of the container's folder on the device, which is a UUID.
    package var containerFolder: String?
    package var isFolder: Bool
    /// `showsFlags` is true only where the record says either way whether it is excluded from backups.
    package var facts: FileFacts
  }

  package var records: [Record]

  /// Reads our own JSON Lines or a capture of objection's `ls`, whichever the bytes are.
  package init(_ bytes: [UInt8], fileName: String) throws {
    let capture = try SavedText.decode(bytes, name: fileName)
    let text = try SavedText(TerminalOutput(Array(capture.utf8)).displayed, name: fileName)
    if ObjectionCapture.recognizes(text) {
      records = try ObjectionCapture.records(in: text)
    } else {
      records = try JSONListing.records(in: text)
    }
  }
}

extension ProtectionClass {
  /// A failed query, no class at all, or a class of the system's that has no counterpart here.
  private static let wordsForUnknown: Set = [
    "", "unknown", "n/a", "-1", "0", "5", "6", "7", "255", "completewhenuserinactive",
    "nsfileprotectioncompletewhenuserinactive",
  ]

  /// By a name or number in a listing. Nil if the word means nothing, as against `unknown`.
  init?(listed word: String) {
    let known = Int(word).flatMap(Self.init(number:)) ?? Self(name: word)
    guard known != nil || Self.wordsForUnknown.contains(word.lowercased()) else { return nil }
    self = known ?? .unknown
  }

  var ifKnown: ProtectionClass? { self == .unknown ? nil : self }
}
