/// A cookie to build a `Cookies.binarycookies` file from.
package struct CookieFixture {
  private let strings: [String]
  package var isHTTPOnly = true
  /// In seconds.
  package var lifetime = 2e8

  package init(domain: String, name: String, value: String, path: String = "/", comment: String? = nil) {
    strings = [domain, name, path, value] + (comment.map { [$0] } ?? [])
  }

  package static func file(pages: [[CookieFixture]], settings: PlistValue = ["NSHTTPCookieAcceptPolicy": 2]) -> [UInt8]
  {
    let pages = pages.map(page)
    let checksum = pages.flatMap { page in stride(from: 0, to: page.count, by: 4).map { Int(page[$0]) } }.reduce(0, +)
    let header = "cook".bytes + ([pages.count] + pages.map(\.count)).flatMap { UInt32($0).bigEndianBytes }
    let footer = UInt32(checksum).bigEndianBytes + 0x0717_2005_0000_004B.bigEndianBytes
    return header + pages.joined() + footer + settings.binary
  }

  private static func page(_ cookies: [CookieFixture]) -> [UInt8] {
    let records = cookies.map(\.record)
    let offsets = starts(of: records, from: 12 + 4 * records.count)
    return words([0x10000, records.count] + offsets + [0]) + records.joined()
  }

  private var record: [UInt8] {
    let texts = strings.map { $0.bytes + [0] }
    let offsets = (Self.starts(of: texts, from: 56) + [0, 0]).prefix(6)
    let dates = [7e8 + lifetime, 7e8].flatMap(\.bitPattern.littleEndianBytes)
    return Self.words([56 + texts.joined().count, 0, isHTTPOnly ? 5 : 1, 0] + offsets) + dates + texts.joined()
  }

  private static func starts(of parts: [[UInt8]], from first: Int) -> [Int] {
    parts.reduce(into: [first]) { $0.append(($0.last ?? 0) + $1.count) }.dropLast()
  }

  private static func words(_ numbers: [Int]) -> [UInt8] { numbers.flatMap { UInt32($0).littleEndianBytes } }
}
