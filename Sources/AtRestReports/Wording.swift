import AtRestModel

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

extension String {
  /// The text on one line, with whatever a terminal would obey written as an escape.
  package var printable: String {
    guard unicodeScalars.contains(where: \.isUnsafeToPrint) else { return self }
    return unicodeScalars.reduce(into: "") { text, scalar in
      switch scalar {
      case "\n": text += "\\n"
      case "\r": text += "\\r"
      case "\t": text += "\\t"
      case _ where scalar.isUnsafeToPrint: text += "\\u{\(String(scalar.value, radix: 16))}"
      default: text.unicodeScalars.append(scalar)
      }
    }
  }

  /// Broken at spaces, with `hanging` before each line but the first.
  package func wrapped(to width: Int, hanging: String = "") -> [String] {
    split(separator: " ", omittingEmptySubsequences: false).reduce(into: []) { lines, word in
      if let last = lines.last, last.count + word.count < width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(lines.isEmpty ? String(word) : hanging + word)
      }
    }
  }

  package func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - count)) }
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
