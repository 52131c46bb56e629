import AtRestModel
import Foundation

/// A seed as it may come out of OCR, which confuses look-alike characters and misplaces spaces and punctuation.
struct OCRForm {
  /// One further mistake is allowed for this many characters.
  private static let charactersPerMistake = 12

  private let skeleton: [UInt8]
  private let isShort: Bool

  init(_ seed: Seed) {
    skeleton = Self.skeleton(of: seed.value)
    isShort = skeleton.count < Seed.trustedLength
  }

  func occurs(in text: String) -> Bool {
    guard !skeleton.isEmpty else { return false }
    if isShort {
      return text.split(whereSeparator: \.isWhitespace).contains { Self.skeleton(of: String($0)) == skeleton }
    }
    // Edit distance to the best stretch of the text: a match may start anywhere at no cost.
    var column = Array(0...skeleton.count)
    for byte in Self.skeleton(of: text) {
      var diagonal = 0
      for row in 1...skeleton.count {
        let cost = min(column[row] + 1, column[row - 1] + 1, diagonal + (skeleton[row - 1] == byte ? 0 : 1))
        (diagonal, column[row]) = (column[row], cost)
      }
      if column[skeleton.count] <= skeleton.count / Self.charactersPerMistake { return true }
    }
    return false
  }

  /// The letters and digits without accents, with one stand-in for each set of look-alikes.
  private static func skeleton(of text: String) -> [UInt8] {
    let plain = text.lowercased().decomposedStringWithCanonicalMapping.replacing("rn", with: "m").replacing(
      "vv", with: "w")
    return plain.unicodeScalars.flatMap { scalar -> [UInt8] in
      switch scalar {
      case "o": Array("0".utf8)
      case "l", "i", "|", "!": Array("1".utf8)
      case "z": Array("2".utf8)
      case "s", "$": Array("5".utf8)
      case "b": Array("8".utf8)
      case "g", "q": Array("9".utf8)
      case "0"..."9": Array(String(scalar).utf8)
      default: scalar.properties.isAlphabetic ? Array(String(scalar).utf8) : []
      }
    }
  }
}
