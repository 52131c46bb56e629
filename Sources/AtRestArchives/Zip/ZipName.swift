import AtRestReading
import AtRestSupport

/// A member's name as a path.
struct ZipName {
  private static let unicodePathField: UInt16 = 0x7075
  private static let upperCodePage437 = Array(
    """
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}
    """.unicodeScalars)

  /// With `/` between components, and none that is empty or `.`.
  let path: String
  let endsInSeparator: Bool

  init(_ raw: Bytes, extraFields: Bytes, isFromUnix: Bool) {
    let name = Array(Self.decode(raw, extraFields: extraFields).utf8)
    let (slash, backslash) = (UInt8(ascii: "/"), UInt8(ascii: "\\"))
    // On Unix a backslash can be part of a file's name.
    let otherSeparator = isFromUnix && name.contains(slash) ? slash : backslash
    var path: [UInt8] = []
    for part in name.split(whereSeparator: { $0 == slash || $0 == otherSeparator }) {
      if part.count == 1 && part[part.startIndex] == "." { continue }
      if !path.isEmpty { path.append(slash) }
      path += part
    }
    self.path = String(decoding: path, as: UTF8.self)
    endsInSeparator = name.last == slash || name.last == otherSeparator
  }

  /// Apple's tools write UTF-8 without the flag that says so, and CP437 text is hardly ever valid UTF-8.
  private static func decode(_ raw: Bytes, extraFields: Bytes) -> String {
    if let field = extraFields.zipExtraField(unicodePathField), field.count > 5, field[0] == 1,
      field.littleEndian(UInt32.self, at: 1) == crc32(of: raw)
    {
      return field.from(5).string
    }
    if let text = String(validating: raw.array, as: UTF8.self) { return text }
    let scalars = raw.map { $0 < 0x80 ? Unicode.Scalar($0) : upperCodePage437[Int($0) - 0x80] }
    return String(String.UnicodeScalarView(scalars))
  }
}
