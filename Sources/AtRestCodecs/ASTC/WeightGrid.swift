import AtRestSupport

/// Stretches the weights of a block mode over the pixels of a footprint.
final class WeightGrid {
  /// Where a pixel lies among four grid points, and how many sixteenths of its weight each gives.
  private struct Blend {
    let firstPoint: Int
    let topLeft: Int
    let topRight: Int
    let bottomLeft: Int
    let bottomRight: Int
  }

  let mode: BlockMode
  private let blends: [Blend]

  init(_ mode: BlockMode, footprint: ASTC.Footprint) {
    self.mode = mode
    blends = (0..<footprint.pixelCount).map { pixel in
      let x = Self.sixteenths(at: pixel % footprint.width, of: footprint.width, points: mode.gridWidth)
      let y = Self.sixteenths(at: pixel / footprint.width, of: footprint.height, points: mode.gridHeight)
      let right = x & 15
      let down = y & 15
      let both = (right * down + 8) >> 4
      return Blend(
        firstPoint: (y >> 4) * mode.gridWidth + (x >> 4), topLeft: 16 - right - down + both, topRight: right - both,
        bottomLeft: down - both, bottomRight: both)
    }
  }

  /// Gives each pixel its weight in one plane. In `stored`, the planes alternate.
  func stretch(_ stored: Bytes, plane: Int, into weights: MutableBytes) {
    let nextColumn = mode.planeCount
    let nextRow = mode.planeCount * mode.gridWidth
    for pixel in 0..<blends.count {
      let blend = blends[pixel]
      let top = blend.firstPoint &* nextColumn &+ plane
      let bottom = top &+ nextRow
      var sum = 8
      sum &+= blend.topLeft &* Int(stored[top])
      sum &+= blend.topRight &* Int(stored[top &+ nextColumn])
      sum &+= blend.bottomLeft &* Int(stored[bottom])
      sum &+= blend.bottomRight &* Int(stored[bottom &+ nextColumn])
      weights[pixel] = UInt8(truncatingIfNeeded: sum >> 4)
    }
  }

  /// A pixel's place along one side of the grid, in sixteenths of the distance between points.
  private static func sixteenths(at pixel: Int, of pixels: Int, points: Int) -> Int {
    let scale = (1024 + pixels / 2) / (pixels - 1)
    return (scale * pixel * (points - 1) + 32) >> 6
  }
}
