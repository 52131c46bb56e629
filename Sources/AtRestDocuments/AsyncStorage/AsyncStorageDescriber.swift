import AtRestReading
import AtRestSupport
import Foundation

/// React Native's AsyncStorage puts a long value in a file named after the MD5 of its key, and lists the key in the
/// `manifest.json` beside it. This names such a file after the key.
struct AsyncStorageDescriber: FileDescriber {
  private static let lengthOfName = 32

  private struct Keys: Sendable {
    let byDigest: [String: String]
  }

  func leadingSteps(for store: Store) -> [OwnedStep]? {
    key(of: store).map { [OwnedStep(format: "async-storage", role: .key, name: $0)] }
  }

  func key(of store: Store) -> String? {
    let name = store.main.name
    guard name.utf8.count == Self.lengthOfName, name.utf8.allSatisfy({ $0.isHexDigit }),
      let manifest = store.neighbours[store.path.parentPath.appendingPath("manifest.json")]
    else { return nil }
    let known = store.neighbours.cache.value(named: manifest.path) {
      // A manifest that cannot be read is listed as a gap of its own.
      let keys = (try? keys(in: manifest)) ?? []
      return Keys(byDigest: Dictionary(keys.map { (Hex.encode(Digest.md5.hash($0)), $0) }, uniquingKeysWith: min))
    }
    return known.byDigest[name.lowercased()]
  }

  private func keys(in manifest: Entry) throws -> [String] {
    let buffer = try manifest.load()
    let json = withExtendedLifetime(buffer) { Data(buffer.bytes.array) }
    return (try JSONSerialization.jsonObject(with: json) as? [String: Any]).map { Array($0.keys) } ?? []
  }
}
