/// Four channels, whose range depends on the step of decoding.
struct Colour {
  var red: Int
  var green: Int
  var blue: Int
  var alpha: Int

  init(_ red: Int, _ green: Int, _ blue: Int, alpha: Int) {
    self.red = red
    self.green = green
    self.blue = blue
    self.alpha = alpha
  }

  init(grey: Int, alpha: Int) { self.init(grey, grey, grey, alpha: alpha) }

  var brightness: Int { red + green + blue }

  /// Red and green moved halfway to blue, which gives colours near grey another bit of precision.
  var blueContracted: Colour { Colour((red + blue) >> 1, (green + blue) >> 1, blue, alpha: alpha) }

  static func + (left: Colour, right: Colour) -> Colour {
    Colour(left.red + right.red, left.green + right.green, left.blue + right.blue, alpha: left.alpha + right.alpha)
  }

  func clamped(to highest: Int) -> Colour {
    func clamp(_ value: Int) -> Int { max(0, min(highest, value)) }
    return Colour(clamp(red), clamp(green), clamp(blue), alpha: clamp(alpha))
  }
}
