import AtRestModel
import AtRestReading
import AtRestSupport

/// Reads the literals and the constant data of a Mach-O file, in one pass.
package struct ProgramConstants {
  package struct DataWindow {
    package let window: FileWindow
    /// That of the window's first byte.
    package let address: Int
    /// Whether it is likely to repeat the arm64 slice of the same file.
    package let isRepeat: Bool
  }

  private enum Content {
    case code, strings, selectors, wideStrings, data
    /// Flutter's compiled Dart. It has strings, but keeps no array as plain bytes.
    case dartSnapshot

    init?(_ section: MachOSlice.Section) {
      switch section.name {
      case "__text": self = .code
      case "__cstring": self = .strings
      case "__objc_methname": self = .selectors
      case "__ustring": self = .wideStrings
      case "__const", "__data", "__rodata", "__literal8", "__literal16": self = .data
      case "__objc_methtype", "__objc_classname", "__oslogstring": return nil
      case _ where section.holdsCStrings: self = .strings
      default: return nil
      }
    }
  }

  private static let snapshotMagic = 0xF5F5_DCDC

  /// Whether the App Store's encryption hid a part of every slice.
  package private(set) var isEncrypted = false

  private let entry: Entry
  private let cancellation: Cancellation
  /// Nothing is read twice, however the headers make sections overlap.
  private var readUpTo = 0

  package init(of entry: Entry, cancellation: Cancellation) {
    self.entry = entry
    self.cancellation = cancellation
  }

  package mutating func read(literals: Literal.Receiver, data: (DataWindow) -> Void) throws {
    let program = try MachO(entry)
    let starts = try program.sliceOffsets()
    var hasClearSlice = false
    var endsEarly = false
    for start in starts where start >= readUpTo {
      endsEarly = endsEarly || start >= entry.size
      guard start < entry.size, let slice = try program.slice(at: start) else { continue }
      hasClearSlice = hasClearSlice || slice.encrypted == nil
      isEncrypted = !hasClearSlice
      for section in slice.sections.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
        guard var content = Content(section) else { continue }
        endsEarly = endsEarly || section.range.upperBound > entry.size
        for range in unreadParts(of: section.range, outside: slice.encrypted) {
          try program.file.forEachWindow(in: range) { window in
            try cancellation.check()
            if window.offset == section.range.lowerBound, window.bytes.uint32(at: 0) == Self.snapshotMagic {
              content = .dartSnapshot
            }
            try Self.findLiterals(in: window, of: content, for: slice.processor, literals)
            guard content == .data else { return }
            let address = section.address + window.offset - section.range.lowerBound
            data(DataWindow(window: window, address: address, isRepeat: starts.count > 1 && slice.processor != .arm64))
          }
          readUpTo = range.upperBound
        }
      }
    }
    if endsEarly { throw ReadError.damaged("an executable ends early") }
    guard hasClearSlice || isEncrypted else { throw ReadError.damaged("an executable has no slice that is known") }
  }

  private func unreadParts(of section: Range<Int>, outside encrypted: Range<Int>?) -> [Range<Int>] {
    let unread = section.clamped(to: readUpTo..<max(readUpTo, entry.size))
    let hidden = (encrypted ?? 0..<0).clamped(to: unread)
    return [unread.lowerBound..<hidden.lowerBound, hidden.upperBound..<unread.upperBound].filter { !$0.isEmpty }
  }

  private static func findLiterals(
    in window: FileWindow, of content: Content, for processor: MachOSlice.Processor?, _ receive: Literal.Receiver
  ) throws {
    switch (content, processor) {
    case (.strings, _): try SectionStrings.cStrings(in: window, kind: .string, receive)
    case (.selectors, _): try SectionStrings.cStrings(in: window, kind: .identifier, receive)
    case (.wideStrings, _): try SectionStrings.wideStrings(in: window, receive)
    case (.data, _), (.dartSnapshot, _):
      try SectionStrings.textInData(in: window, isSnapshot: content == .dartSnapshot, receive)
    case (.code, .arm64):
      let constants = ARM64Constants(window.bytes)
      try constants.strings.send(from: window, to: receive)
      try constants.stored.send(from: window, to: receive)
    case (.code, .x86):
      var strings = SmallStrings()
      strings.add(x86: window.bytes)
      try strings.send(from: window, to: receive)
    case (.code, nil): break
    }
  }
}
