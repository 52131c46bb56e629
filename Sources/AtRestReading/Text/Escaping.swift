import AtRestSupport

/// A way of writing some characters of a text as sequences of others.
package enum Escaping: CaseIterable {
  /// As in JSON, JavaScript, C and Objective-C descriptions.
  case backslash
  /// XML and HTML character references.
  case entities
  /// As in URLs. A `+` stays, since it may belong to base64; seeds are also looked for with `+` for the space.
  case percent
  case quotedPrintable

  var name: StaticString {
    switch self {
    case .backslash: "escapes"
    case .entities: "entities"
    case .percent: "percent-encoding"
    case .quotedPrintable: "quoted-printable"
    }
  }

  private var marker: UInt8 {
    switch self {
    case .backslash: UInt8(ascii: "\\")
    case .entities: UInt8(ascii: "&")
    case .percent: UInt8(ascii: "%")
    case .quotedPrintable: UInt8(ascii: "=")
    }
  }

  /// Appends the text with its escapes resolved, and returns whether it had any. Malformed ones stay as they are.
  @discardableResult package func decode(_ text: Bytes, into output: ByteBuffer) -> Bool {
    var (start, changed) = (0, false)
    while let found = text.firstIndex(of: marker, from: start) {
      output.append(text.slice(start, found))
      if let length = decodeOne(text.from(found), into: output) {
        (start, changed) = (found + length, true)
      } else {
        output.append(marker)
        start = found + 1
      }
    }
    output.append(text.from(start))
    return changed
  }

  /// Decodes the escape that `text` starts with, and returns its length.
  private func decodeOne(_ text: Bytes, into output: ByteBuffer) -> Int? {
    switch self {
    case .backslash: return Self.decodeBackslash(text, into: output)
    case .entities: return Self.decodeEntity(text, into: output)
    case .quotedPrintable where text[1] == "\n": return 2
    case .quotedPrintable where text[1] == "\r" && text[2] == "\n": return 3
    case .percent, .quotedPrintable:
      guard let byte = Self.number(text.slice(1, 3), digits: 2, radix: 16) else { return nil }
      output.append(UInt8(byte))
      return 3
    }
  }

  private static func decodeBackslash(_ text: Bytes, into output: ByteBuffer) -> Int? {
    switch text[1] {
    case "\"", "'", "\\", "/", "`", " ", "=", ":": output.append(text[1])
    case "n": output.append(0x0A)
    case "r": output.append(0x0D)
    case "t": output.append(0x09)
    case "b": output.append(0x08)
    case "f": output.append(0x0C)
    case "u", "U": return decodeUnicodeEscape(text, into: output)
    case "x":
      guard let byte = number(text.slice(2, 4), digits: 2, radix: 16) else { return nil }
      output.append(UInt8(byte))
      return 4
    default:
      guard let byte = number(text.slice(1, 4), digits: 3, radix: 8), byte < 256 else { return nil }
      output.append(UInt8(byte))
      return 4
    }
    return 2
  }

  private static func decodeUnicodeEscape(_ text: Bytes, into output: ByteBuffer) -> Int? {
    if text[2] == "{" {
      let end = text.upTo(10).skip(from: 3, while: { $0.isHexDigit })
      guard text[end] == "}" else { return nil }
      return appendScalar(number(text.slice(3, end), digits: end - 3, radix: 16), to: output) ? end + 1 : nil
    }
    // Python and C write eight digits after a capital U, and Objective-C four.
    if text.starts(with: "\\U0001"), appendScalar(number(text.slice(2, 10), digits: 8, radix: 16), to: output) {
      return 10
    }
    guard let unit = number(text.slice(2, 6), digits: 4, radix: 16) else { return nil }
    if text[6] == "\\", text[7].lowercased == "u", let low = number(text.slice(8, 12), digits: 4, radix: 16),
      let pair = Unicode.Scalar(high: unit, low: low)
    {
      output.append(pair)
      return 12
    }
    output.append(Unicode.Scalar(unit) ?? "\u{FFFD}")
    return 6
  }

  private static func decodeEntity(_ text: Bytes, into output: ByteBuffer) -> Int? {
    let end = text.upTo(12).skip(from: 2, while: { $0.isAlphanumeric })
    guard text[end] == ";" else { return nil }
    let value =
      if text[1] != "#" {
        namedEntities[text.slice(1, end).string]
      } else if text[2].lowercased == "x" {
        number(text.slice(3, end), digits: end - 3, radix: 16)
      } else {
        number(text.slice(2, end), digits: end - 2, radix: 10)
      }
    return appendScalar(value, to: output) ? end + 1 : nil
  }

  private static func appendScalar(_ value: UInt32?, to output: ByteBuffer) -> Bool {
    guard let scalar = value.flatMap(Unicode.Scalar.init) else { return false }
    output.append(scalar)
    return true
  }

  private static func number(_ text: Bytes, digits: Int, radix: UInt32) -> UInt32? {
    guard text.count == digits, (1...8).contains(digits) else { return nil }
    var value: UInt32 = 0
    for digit in text {
      guard digit.isHexDigit, digit.hexValue < radix else { return nil }
      value = value &* radix &+ UInt32(digit.hexValue)
    }
    return value
  }

  /// The names for ASCII punctuation and for Latin-1, which is what escaping libraries write.
  private static let namedEntities: [String: UInt32] = {
    let ranges: [(first: UInt32, names: String)] = [
      (0x21, "excl quot num dollar percnt amp apos lpar rpar ast plus comma hyphen period sol"),
      (0x3A, "colon semi lt equals gt quest commat"),
      (0x5B, "lsqb bsol rsqb Hat lowbar grave"),
      (0x7B, "lcub vert rcub"),
      (
        0xA0,
        """
        nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute \
        micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring \
        AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml \
        times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil \
        egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
        ugrave uacute ucirc uuml yacute thorn yuml
        """
      ),
      (0x152, "OElig oelig"), (0x160, "Scaron scaron"), (0x2013, "ndash mdash"), (0x2018, "lsquo rsquo"),
      (0x201C, "ldquo rdquo"), (0x20AC, "euro"),
    ]
    let pairs = ranges.flatMap { zip($0.names.split(separator: " ").map(String.init), $0.first...) }
    return Dictionary(uniqueKeysWithValues: pairs)
  }()
}
