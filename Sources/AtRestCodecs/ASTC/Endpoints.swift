import AtRestSupport

/// The two colours between which a partition's pixels lie.
struct Endpoints {
  var first: Colour
  var second: Colour
  var colourScale = ChannelScale.linear
  var alphaScale = ChannelScale.linear

  static func valueCount(mode: Int) -> Int { 2 * (mode >> 2) + 2 }

  /// Decodes a partition's values. The specification numbers the modes.
  static func decode(_ values: Bytes, mode: Int) -> Endpoints {
    switch mode {
    case 0, 4, 8, 12: direct(values)
    case 1: greyWithSmallOffset(values)
    case 5, 9, 13: baseWithOffset(values)
    case 6, 10: baseWithScale(values)
    case 2: wideGreyHDR(values)
    case 3: narrowGreyHDR(values)
    case 7: baseWithScaleHDR(values)
    case 11: directHDR(values)
    case 14: directHDR(values).withLinearAlpha(values.from(6))
    default: directHDR(values).withAlphaHDR(values.from(6))
    }
  }

  /// The values alternate between the two colours. Their number tells which channels there are.
  private static func colour(_ which: Int, in values: Bytes, missingAlpha: Int, decode: (Int) -> Int) -> Colour {
    func channel(_ index: Int) -> Int { decode(2 * index + which) }
    switch values.count {
    case 2: return Colour(grey: channel(0), alpha: missingAlpha)
    case 4: return Colour(grey: channel(0), alpha: channel(1))
    case 6: return Colour(channel(0), channel(1), channel(2), alpha: missingAlpha)
    default: return Colour(channel(0), channel(1), channel(2), alpha: channel(3))
    }
  }

  private static func direct(_ values: Bytes) -> Endpoints {
    let first = colour(0, in: values, missingAlpha: 255) { Int(values[$0]) }
    let second = colour(1, in: values, missingAlpha: 255) { Int(values[$0]) }
    return ordered(first, second, isGrey: values.count <= 4)
  }

  /// Each offset lends its top bit to its base, and keeps six.
  private static func baseWithOffset(_ values: Bytes) -> Endpoints {
    let base = colour(0, in: values, missingAlpha: 255) { Int(values[$0] >> 1 | values[$0 + 1] & 0x80) }
    let offset = colour(1, in: values, missingAlpha: 0) { Int(values[$0] >> 1).signed(bitCount: 6) }
    return ordered(base, base + offset, isGrey: values.count <= 4)
  }

  /// Storing the brighter colour first signals blue contraction.
  private static func ordered(_ first: Colour, _ second: Colour, isGrey: Bool) -> Endpoints {
    if isGrey || first.brightness <= second.brightness {
      return Endpoints(first: first, second: second.clamped(to: 255))
    }
    return Endpoints(first: second.blueContracted.clamped(to: 255), second: first.blueContracted)
  }

  private static func greyWithSmallOffset(_ values: Bytes) -> Endpoints {
    let base = Int(values[0] >> 2 | values[1] & 0xC0)
    let offset = Int(values[1] & 0x3F)
    return Endpoints(first: Colour(grey: base, alpha: 255), second: Colour(grey: min(255, base + offset), alpha: 255))
  }

  private static func baseWithScale(_ values: Bytes) -> Endpoints {
    func scaled(_ index: Int) -> Int { (Int(values[index]) * Int(values[3])) >> 8 }
    let endpoints = Endpoints(
      first: Colour(scaled(0), scaled(1), scaled(2), alpha: 255),
      second: Colour(Int(values[0]), Int(values[1]), Int(values[2]), alpha: 255))
    return values.count == 4 ? endpoints : endpoints.withLinearAlpha(values.from(4))
  }

  private func withLinearAlpha(_ values: Bytes) -> Endpoints {
    var endpoints = self
    endpoints.first.alpha = Int(values[0])
    endpoints.second.alpha = Int(values[1])
    return endpoints
  }
}
