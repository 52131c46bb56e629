import AtRestModel
import AtRestSupport

// Phrases that several formats share.

extension Unicode.Scalar {
  /// Controls, which a terminal obeys, and the marks that reorder or break the text around them.
  var isUnsafeToPrint: Bool {
    switch value {
    case ..<0x20, 0x7F...0x9F, 0x200E, 0x200F, 0x2028...0x202E, 0x2066...0x2069, 0xFFFE, 0xFFFF: true
    default: false
    }
  }
}

extension Bytes {
  /// A quick test that most text passes: it is ASCII, and `escaping` would leave it as it is.
  var isSafeToPrint: Bool {
    var previous: UInt8 = 0
    // Without a branch, and in one byte, so that the compiler makes vector code of it.
    var faults: UInt8 = 0
    for byte in self {
      let isMark: UInt8 = (byte == ":" ? 1 : 0) | (byte == "#" ? 1 : 0)
      faults |= (byte.isPrintable ? 0 : 1) | (byte == previous ? isMark : 0)
      previous = byte
    }
    return faults == 0
  }
}

extension String {
  /// The text on one line, with whatever a terminal or a CI runner would obey written as an escape.
  package var printable: String {
    escaping { scalar in
      switch scalar {
      case "\n": "\\n"
      case "\r": "\\r"
      case "\t": "\\t"
      default: "\\u{\(String(scalar.value, radix: 16))}"
      }
    }
  }

  /// Replaces each character that is unsafe to print, and the first of each command to a CI runner.
  ///
  /// GitHub Actions obeys `::` at the start of a line, which any word can become by wrapping. It, Azure Pipelines and
  /// TeamCity obey `##[`, `##vso[` or `##teamcity[` anywhere.
  func escaping(with escape: (Unicode.Scalar) -> String) -> String {
    if withBytes(\.isSafeToPrint) { return self }
    let hasPair = withBytes { $0.has(anyOf: ["::", "##"]) }
    guard hasPair || unicodeScalars.contains(where: \.isUnsafeToPrint) else { return self }
    let scalars = Array(unicodeScalars)
    func startsCommand(_ index: Int) -> Bool {
      guard index + 1 < scalars.count, scalars[index + 1] == scalars[index] else { return false }
      if scalars[index] == ":" { return index == 0 || scalars[index - 1].properties.isWhitespace }
      return scalars[index] == "#" && scalars[(index + 2)...].prefix(16).first { !$0.properties.isAlphabetic } == "["
    }
    var text = ""
    for (index, scalar) in scalars.enumerated() {
      if scalar.isUnsafeToPrint || startsCommand(index) {
        text += escape(scalar)
      } else {
        text.unicodeScalars.append(scalar)
      }
    }
    return text
  }
}

extension Int {
  /// "1 file", "1,200 files".
  package func counting(_ singular: String, _ plural: String? = nil) -> String {
    "\(grouped) \(self == 1 ? singular : plural ?? singular + "s")"
  }

  package var grouped: String {
    self < 1000 ? description : "\((self / 1000).grouped),\(String(self % 1000 + 1000).dropFirst())"
  }

  /// "512 B", "3.4 kB", "38 MB".
  package var byteSize: String {
    var (size, units) = (Double(self), ["B", "kB", "MB", "GB", "TB"][...])
    while size >= 999.5 && units.count > 1 { (size, units) = (size / 1000, units.dropFirst()) }
    let number =
      self >= 1000 && size < 9.95 ? ((size * 10).rounded() / 10).description : Int(size.rounded()).description
    return "\(number) \(units.first ?? "")"
  }
}

extension BackupExposure {
  package var phrase: String {
    switch status {
    case .included: "backed up"
    case .excluded: "not backed up"
    case .unknown: "backup unknown"
    }
  }
}

extension ProtectionExposure {
  package var phrase: String { "class \(self.class.rawValue)" }
}
