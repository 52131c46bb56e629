import AtRestCodecs
import AtRestSupport

/// How a texture's blocks follow each other. An uncompressed AAPL file may have them as the graphics processor does:
/// in whole square tiles, each filled along a Z-shaped curve that starts either across or down.
enum BlockOrder {
  case rows, tilesStartingAcross, tilesStartingDown

  /// The size of a picture in blocks.
  struct Grid {
    let across: Int
    let down: Int

    fileprivate var tilesAcross: Int { (across + tileSide - 1) / tileSide }
    fileprivate var tilesDown: Int { (down + tileSide - 1) / tileSide }
  }

  private static let bitsOfTileSide = 5
  private static let tileSide = 1 << bitsOfTileSide

  /// The orders that give this many blocks. Never empty.
  static func possible(for count: Int, in grid: Grid) -> [BlockOrder] {
    let fitting = [rows, tilesStartingAcross, tilesStartingDown].filter { $0.blockCount(in: grid) == count }
    return fitting.isEmpty ? [.rows] : fitting
  }

  func blockCount(in grid: Grid) -> Int {
    self == .rows ? grid.across * grid.down : grid.tilesAcross * grid.tilesDown * Self.tileSide * Self.tileSide
  }

  /// The picture's blocks row by row, without those that only fill a tile.
  func inRows(_ blocks: ByteBuffer, grid: Grid) -> ByteBuffer {
    guard self != .rows else { return blocks }
    defer { withExtendedLifetime(blocks) {} }
    let rows = ByteBuffer(capacity: grid.across * grid.down * ASTC.bytesPerBlock)
    for y in 0..<grid.down {
      for x in 0..<grid.across {
        let start = index(x: x, y: y, in: grid) * ASTC.bytesPerBlock
        rows.append(blocks.bytes.slice(start, start + ASTC.bytesPerBlock))
      }
    }
    return rows
  }

  private func index(x: Int, y: Int, in grid: Grid) -> Int {
    let (first, second) = self == .tilesStartingAcross ? (x, y) : (y, x)
    let tile = y / Self.tileSide * grid.tilesAcross + x / Self.tileSide
    var index = tile * Self.tileSide * Self.tileSide
    for bit in 0..<Self.bitsOfTileSide {
      index |= (first >> bit & 1) << (2 * bit)
      index |= (second >> bit & 1) << (2 * bit + 1)
    }
    return index
  }
}
