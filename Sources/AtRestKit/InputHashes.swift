import AtRestFindings
import AtRestModel
import AtRestSources
import AtRestSupport

/// The hashes of all that an audit was given to examine.
struct InputHashes {
  private var hashed: [(path: InputText, name: InputText?, sha256: String)] = []
  /// Why a hash is missing.
  private(set) var warnings: [InputText] = []

  init(of audit: Audit, workers: WorkerPool) {
    guard audit.hashesInputs else { return }
    let paths = (Input.distinct(audit.inputs) + audit.evidence + [audit.before].compactMap { $0 }).withoutRepeats
    let results = workers.map(paths.count) { index in
      Result { try InputHash(of: paths[index], workers: workers, cancellation: audit.cancellation) }
    }
    // The hash of a file that is just a seed would let a guess at the seed be checked.
    let texts = audit.reveals ? [] : audit.seeds.flatMap { [$0.value, $0.value + "\n"] }
    let telling = Set(texts.map { Hex.encode(Digest.sha256.hash($0)) })
    for (path, result) in zip(paths, results) {
      switch result {
      case .success(nil):
        break  // The audit has said that it cannot be opened.
      case .success(let hash?) where telling.contains(hash.sha256):
        warnings.append(InputText("\(path): it has no hash, since that would give away a test value"))
      case .success(let hash?):
        let isNamed = ![nil, ".", ".."].contains(path.split(separator: "/").last)
        hashed.append((InputText(path), isNamed ? nil : InputText(hash.name), hash.sha256))
      case .failure(let error):
        warnings.append(InputText("\(path): it has no hash, since not all of it could be read (\(error))"))
      }
    }
  }

  func shown(by masker: Masker) -> [HashedInput] {
    hashed.map { input in
      var shown = HashedInput(path: masker.shown(input.path), sha256: input.sha256)
      shown.name = input.name.map { masker.shown($0) }
      return shown
    }
  }
}
