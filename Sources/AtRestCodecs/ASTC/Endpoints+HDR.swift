import AtRestSupport

/// The modes of high dynamic range, whose channels are logarithms of 12 bits.
extension Endpoints {
  private static let highest = 0xFFF

  /// Some bits of the values belong to different fields in each submode. `r9` sends one to bit 9 of the field `r`.
  private static let scaleSubmodes: [(shift: Int, spareBits: StaticString)] = [
    (1, "r9 r8 r7 rA r6 s6 s5"), (1, "r8 g5 r7 b5 r6 rA r9"), (2, "r9 r8 r7 r6 s7 s6 s5"),
    (3, "r8 g5 r7 b5 r6 s6 s5"), (4, "g6 g5 b6 b5 r6 r7 s5"), (5, "g6 g5 b6 b5 r6 s6 s5"),
  ]
  /// Here `--` is a bit that stays in the difference whose value holds it.
  private static let directSubmodes: [(differenceBits: Int, spareBits: StaticString)] = [
    (7, "g6 b6 -- -- -- --"), (6, "g6 b6 g7 b7 -- --"), (7, "r9 s6 -- -- -- --"), (6, "g6 b6 r9 s6 -- --"),
    (5, "g6 b6 g7 b7 r9 rA"), (6, "r9 rA s7 s6 -- --"), (5, "g6 b6 rB s6 r9 rA"), (6, "r9 rA rB s6 -- --"),
  ]

  /// The second colour, with its strongest channel as red, and how much darker the first is.
  private struct Fields {
    var red: Int
    var green: Int
    var blue: Int
    var scale: Int

    /// `sources` names each spare bit by its value and position: `16` is bit 6 of value 1.
    @inline(never) mutating func addSpareBits(of values: Bytes, from sources: StaticString, to targets: StaticString) {
      let sources = Bytes(sources)
      let targets = Bytes(targets)
      for index in stride(from: 0, to: targets.count, by: 3) {
        let value = Int(values[Int(sources[index].hexValue)])
        let bit = value.bit(Int(sources[index + 1].hexValue)) &<< Int(targets[index + 1].hexValue)
        switch targets[index] {
        case UInt8(ascii: "r"): red |= bit
        case UInt8(ascii: "g"): green |= bit
        case UInt8(ascii: "b"): blue |= bit
        case UInt8(ascii: "s"): scale |= bit
        default: break
        }
      }
    }
  }

  static func wideGreyHDR(_ values: Bytes) -> Endpoints {
    let first = Int(values[0]) << 4
    let second = Int(values[1]) << 4
    return first <= second ? greys(first, second) : greys(second + 8, first - 8)
  }

  static func narrowGreyHDR(_ values: Bytes) -> Endpoints {
    let shift = 1 + Int(values[0]).bit(7)
    let offsetBits = 3 + shift
    let offset = Int(values[1]).bits(at: 0, count: offsetBits)
    let base = (Int(values[1]) - offset) << 4 | Int(values[0] & 0x7F) &<< shift
    return greys(base, base + offset &<< shift)
  }

  static func baseWithScaleHDR(_ values: Bytes) -> Endpoints {
    let high = topBits(of: values.slice(1, 3))
    let low = Int(values[0] >> 6)
    let (submode, strongest) =
      switch (high, low) {
      case (3, 3): (5, 0)
      case (3, _): (4, low)
      default: (low, high)
      }
    var fields = Fields(
      red: Int(values[0] & 0x3F), green: Int(values[1] & 0x1F), blue: Int(values[2] & 0x1F),
      scale: Int(values[3] & 0x1F))
    fields.addSpareBits(of: values, from: "16 15 26 25 37 36 35", to: scaleSubmodes[submode].spareBits)
    var second = Colour(fields.red, fields.red - fields.green, fields.red - fields.blue, alpha: 0)
    if submode == 5 { second = Colour(fields.red, fields.green, fields.blue, alpha: 0) }
    let first = second + Colour(grey: -fields.scale, alpha: 0)
    return opaque(first, second, shift: scaleSubmodes[submode].shift, strongest: strongest)
  }

  static func directHDR(_ values: Bytes) -> Endpoints {
    let strongest = topBits(of: values.slice(4, 6))
    if strongest == 3 {
      let first = Colour(Int(values[0]), Int(values[2]), Int(values[4] & 0x7F) << 1, alpha: 0)
      let second = Colour(Int(values[1]), Int(values[3]), Int(values[5] & 0x7F) << 1, alpha: 0)
      return opaque(first, second, shift: 4, strongest: 0)
    }
    let submode = topBits(of: values.slice(1, 4))
    let (differenceBits, spareBits) = directSubmodes[submode]
    var fields = Fields(
      red: Int(values[1]).bit(6) << 8 | Int(values[0]), green: Int(values[2] & 0x3F), blue: Int(values[3] & 0x3F),
      scale: Int(values[1] & 0x3F))
    fields.addSpareBits(of: values, from: "26 36 46 56 45 55", to: spareBits)
    let second = Colour(fields.red, fields.red - fields.green, fields.red - fields.blue, alpha: 0)
    var first = second + Colour(grey: -fields.scale, alpha: 0)
    first.green -= Int(values[4]).signed(bitCount: differenceBits)
    first.blue -= Int(values[5]).signed(bitCount: differenceBits)
    return opaque(first, second, shift: 3 - submode / 2, strongest: strongest)
  }

  func withAlphaHDR(_ values: Bytes) -> Endpoints {
    let submode = Self.topBits(of: values)
    let low = Int(values[0] & 0x7F)
    let high = Int(values[1] & 0x7F)
    var endpoints = self
    endpoints.alphaScale = .logarithmic
    if submode == 3 {
      endpoints.first.alpha = low << 5
      endpoints.second.alpha = high << 5
    } else {
      let offsetBits = 6 - submode
      let base = (high &>> offsetBits) << 7 | low
      endpoints.first.alpha = base &<< (4 - submode)
      endpoints.second.alpha = (base + high.signed(bitCount: offsetBits)) &<< (4 - submode)
      endpoints.second = endpoints.second.clamped(to: Self.highest)
    }
    return endpoints
  }

  /// The top bit of each value, the first one lowest.
  private static func topBits(of values: Bytes) -> Int {
    var bits = 0
    for index in 0..<values.count { bits |= Int(values[index]).bit(7) &<< index }
    return bits
  }

  private static func greys(_ first: Int, _ second: Int) -> Endpoints {
    opaque(Colour(grey: first, alpha: 0), Colour(grey: second, alpha: 0), shift: 0, strongest: 0)
  }

  /// Widens both colours to 12 bits, and moves red to the channel that is strongest.
  @inline(never) private static func opaque(_ first: Colour, _ second: Colour, shift: Int, strongest: Int) -> Endpoints
  {
    func finish(_ stored: Colour) -> Colour {
      var colour = Colour(stored.red &<< shift, stored.green &<< shift, stored.blue &<< shift, alpha: 255)
      if strongest == 1 { (colour.red, colour.green) = (colour.green, colour.red) }
      if strongest == 2 { (colour.red, colour.blue) = (colour.blue, colour.red) }
      return colour.clamped(to: highest)
    }
    return Endpoints(first: finish(first), second: finish(second), colourScale: .logarithmic)
  }
}
