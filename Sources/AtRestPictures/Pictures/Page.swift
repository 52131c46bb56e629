import AtRestSupport

/// A picture in levels of grey, on its way to look like the printed page that tesseract expects.
struct Page {
  enum Turn: CaseIterable {
    case left, right
  }

  let size: PictureSize
  /// Row by row.
  let levels: [UInt8]

  var pgmFile: [UInt8] { Array("P5\n\(size.width) \(size.height)\n255\n".utf8) + levels }

  /// By a quarter.
  func turned(_ turn: Turn) -> Page {
    var turned = levels
    for y in 0..<size.height {
      for x in 0..<size.width {
        let row = turn == .right ? x : size.width - 1 - x
        let column = turn == .right ? size.height - 1 - y : y
        turned[row * size.height + column] = levels[y * size.width + x]
      }
    }
    return Page(size: size.turned, levels: turned)
  }

  /// Dark text on white, whatever the colours of the bars, buttons and cards.
  ///
  /// Each pixel becomes as dark as it differs from its background. A flat run that is wider than any letter is
  /// background, and stays so for the pixels below it until the next such run.
  func withoutBackground() -> Page {
    var levels = levels
    let shortestRun = max(64, size.width / 12)
    let isMostlyDark = levels.count { $0 < 128 } > levels.count / 2
    var background = [Int](repeating: isMostlyDark ? 0 : 255, count: size.width)
    for row in stride(from: 0, to: levels.count, by: size.width) {
      var start = 0
      while start < size.width {
        let level = Int(levels[row + start])
        var end = start + 1
        while end < size.width, abs(Int(levels[row + end]) - level) <= Picture.noise { end += 1 }
        for column in start..<end {
          let own = Int(levels[row + column])
          if end - start >= shortestRun { background[column] = own }
          levels[row + column] = UInt8(255 - abs(own - background[column]))
        }
        start = end
      }
    }
    return Page(size: size, levels: levels)
  }
}

extension Page {
  init(_ picture: Picture) {
    size = picture.size
    levels = picture.pixels.withBytes { pixels in
      (0..<picture.size.pixelCount).map { index in
        let pixel = Int(pixels.littleEndian(UInt32.self, at: index * 4))
        let level = (77 * (pixel & 0xFF) + 150 * (pixel >> 8 & 0xFF) + 29 * (pixel >> 16 & 0xFF)) >> 8
        // Over middle grey, both black and white text on a clear background can be seen.
        let alpha = pixel >> 24
        return UInt8((level * alpha + 128 * (255 - alpha)) / 255)
      }
    }
  }
}
