import AtRestReading
import AtRestSupport

/// A remnant that is being read.
struct RemnantPlace {
  /// All that the reading of some bytes rests on, besides those bytes.
  struct Setting: Hashable {
    let table: ObjectIdentifier?
    let isDeleted: Bool
    let isCarved: Bool
    /// Of a cell its row id and size, and of free space its offset and whether it is a free block.
    let first: Int64?
    let second: Int
  }

  let remnant: Remnant
  let bytes: Bytes
  let file: Bytes
  var owner: PageOwner?
  /// Whether no pointer leads to the cells.
  var isCarved = false

  func setting(_ first: Int64?, _ second: Int) -> Setting {
    Setting(
      table: owner.map { ObjectIdentifier($0.table) }, isDeleted: remnant.isDeleted, isCarved: isCarved, first: first,
      second: second)
  }

  func value(_ range: Range<Int>, isSearched: Bool) -> Value {
    Value(
      bytes.slice(range.lowerBound, range.upperBound), .bytes, isCopyOfSearchedBytes: isSearched,
      origin: Value.Origin(file: file, offset: remnant.location.offset + range.lowerBound))
  }
}
