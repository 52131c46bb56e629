import AtRestFormats
import AtRestModel
import AtRestSources
import AtRestSupport

/// The identity of a finding across installs. Baselines store it, so what goes into it must never change.
enum Fingerprint {
  static func make(
    container: Container, rule: String, seed: String?, path: String, sighting: Sighting, redactor: Redactor
  ) -> String {
    // Where a remnant lies is a matter of chance, so all of a store's remnants are one place.
    let place =
      sighting.isDeleted
      ? ["deleted"] : sighting.trail.filter(\.role.identifiesPlace).map { identity(of: $0, redactor: redactor) }
    // The name of a dump or of an unnamed copy's folder is the tester's choice, and may change from run to run.
    let owner = container.isAnonymous && container.kind != .file ? "" : redactor.stable(container.id)
    let parts = [owner, rule, seed ?? "", container.kind == .keychain ? "keychain" : redactor.stable(path)] + place
    let text = (sighting.isWeak ? parts + ["weak"] : parts).joined(separator: "\0")
    return Hex.encode(Digest.sha256.hash(text).prefix(16))
  }

  private static func identity(of step: OwnedStep, redactor: Redactor) -> String {
    switch step.role {
    case .layer:
      return step.format
    case .url:
      let segments = redactor.stable(String(step.name.prefix { $0 != "?" && $0 != "#" })).pathParts
      return segments.map { $0.utf8.allSatisfy(\.isDigit) ? "*" : $0 }.joined(separator: "/")
    default:
      return "\(redactor.stable(step.owner)).\(redactor.stable(step.name))"
    }
  }
}

extension String {
  /// The text with `*` for what differs between installs: UUIDs, hashes, random names, dates and long numbers.
  var withoutVolatileParts: String {
    withBytes { text in
      var result: [UInt8] = []
      var position = 0
      while position < text.count {
        let rest = text.from(position)
        let volatile = rest.lengthOfVolatileStart
        let length = volatile ?? Swift.max(1, rest.skip(from: 0, while: \.isAlphanumeric))
        result += volatile == nil ? rest.upTo(length).array : [UInt8(ascii: "*")]
        position += length
      }
      return String(decoding: result, as: UTF8.self)
    }
  }
}

extension Bytes {
  fileprivate var lengthOfVolatileStart: Int? {
    if startsWithUUID { return 36 }
    if (0..<10).allSatisfy({ $0 == 4 || $0 == 7 ? self[$0] == "-" : self[$0].isDigit }) {
      // A date, and any time after it.
      let end = skip(from: 10) { $0.isDigit || Bytes("-_:. T").contains($0) }
      return skipBack(from: end) { !$0.isDigit }
    }
    let token = upTo(upTo(256).skip(from: 0) { $0.isAlphanumeric || $0 == "-" || $0 == "_" })
    if token.count >= 20 && token.looksRandom { return token.count }
    let word = upTo(skip(from: 0, while: \.isAlphanumeric))
    // The six characters that mkstemp chooses, as in CFNetworkDownload_Ab3xYz.tmp.
    if word.count == 6 && from(6).starts(with: ".tmp") { return 6 }
    let isNumber = word.count >= 6 && word.allSatisfy(\.isDigit)
    return isNumber || (word.count >= 16 && word.allSatisfy(\.isHexDigit)) ? word.count : nil
  }

  /// Random text changes between digits, capitals and small letters far more often than an identifier does.
  private var looksRandom: Bool {
    func kind(_ byte: UInt8) -> Int { byte.isDigit ? 0 : byte == byte.lowercased ? 1 : 2 }
    let changes = (1..<count).count { kind(self[$0]) != kind(self[$0 - 1]) }
    return changes * 5 >= count * 2 && contains { kind($0) == 2 } && contains { $0.isLetter && kind($0) == 1 }
  }
}
