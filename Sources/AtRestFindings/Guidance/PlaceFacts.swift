import AtRestModel
import AtRestSupport

/// What is known about where a value lies. The rows of `PlaceKind.all` are tested against it.
package struct PlaceFacts {
  /// What a file's own bytes show it to be.
  package enum Content: Sendable {
    case deviceLog, coreDump, snapshot
  }

  /// Where the key of a store or a value came from. The later, the better it protects.
  package enum Key: Sendable, Comparable {
    case inBundle
    case inFile
    case fromPIN
    /// The tester had it, and where the app keeps it is not known.
    case given
    /// A password that was found in no file.
    case fromPassword
    case inKeychain
  }

  package struct KeychainItem {
    package var isAlways: Bool
    package var migrates: Bool
    package var holdsUnguardedPassword: Bool

    package init(isAlways: Bool, migrates: Bool, holdsUnguardedPassword: Bool) {
      self.isAlways = isAlways
      self.migrates = migrates
      self.holdsUnguardedPassword = holdsUnguardedPassword
    }
  }

  /// The app cannot write to its bundle, so of all concerns only those about the value itself apply there.
  private static let concernsInBundle: Set<Concern> = [
    .appBundle, .weakMatch, .keyInFile, .encryptedStore, .outsideContainer, .remnant, .unsaltedHash, .saltedHash,
    .keyInBundle, .keyFromPIN, .keyInKeychain, .keyFromPassword,
  ]

  package let containerKind: ContainerSummary.Kind
  /// Whether the container is the system's or another app's.
  package var isOutsideApp = false
  package var isSignedOut = false
  package var keychainItem: KeychainItem?

  // About the file. These are in lower case, and the path starts with a slash.
  private let path: String
  let name: String
  let folder: String
  package var traits: Format.Traits = []
  package var content: Content?
  package var key: Key?
  package var isBackedUp = false
  package var hasClassNone = false
  package var isShared = false

  // About the value.
  package var isWeak = false
  package var isDeleted = false
  package var isDigest = false
  /// A salted hash, an HMAC or the like.
  package var isVerifier = false
  package var isInFileName = false
  package var isInHTTPExchange = false
  package var isThirdParty = false

  package init(containerKind: ContainerSummary.Kind, path: String = "") {
    self.containerKind = containerKind
    self.path = "/" + path.lowercased()
    let slash = self.path.utf8.lastIndex(of: UInt8(ascii: "/")) ?? self.path.startIndex
    folder = String(decoding: self.path.utf8[..<slash], as: UTF8.self)
    name = String(decoding: self.path.utf8[slash...].dropFirst(), as: UTF8.self)
  }

  /// The most general first.
  package var concerns: [Concern] { PlaceKind.all.reversed().compactMap { isOf($0) ? $0.concern : nil } }

  package func has(_ concern: Concern) -> Bool { PlaceKind[concern].map(isOf) ?? false }

  private func isOf(_ kind: PlaceKind) -> Bool {
    (containerKind != .bundle || Self.concernsInBundle.contains(kind.concern)) && kind.applies(self)
  }

  func pathHas(_ pieces: StaticString...) -> Bool {
    path.withBytes { $0.has(anyOf: pieces) }
  }

  func nameHasWord(_ words: String...) -> Bool {
    // Few names hold such a word at all, which is quicker to see than their words are.
    let mayHave = name.withBytes { name in words.contains { $0.withBytes { name.firstIndex(of: $0) != nil } } }
    return mayHave && name.identifierWords.contains(where: words.contains)
  }

  func nameEnds(in endings: String...) -> Bool { endings.contains(where: name.hasSuffix) }
}
