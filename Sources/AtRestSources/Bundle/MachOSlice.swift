import AtRestSupport

/// What the load commands say of the program for one processor. Offsets count from the start of the whole file.
struct MachOSlice {
  enum Processor: Int {
    case x86 = 0x0100_0007
    case arm64 = 0x0100_000C
  }

  struct Section {
    let name: String
    let segment: String
    let address: Int
    /// Empty if it takes up no room in the file.
    let range: Range<Int>
    let holdsCStrings: Bool
  }

  private enum Command: Int {
    case segment = 0x01
    case segment64 = 0x19
    case signature = 0x1D
    case encryption = 0x21
    case encryption64 = 0x2C
  }

  private static let cStringsType = 2

  let processor: Processor?
  private(set) var sections: [Section] = []
  private(set) var signatureOffset: Int?
  /// What the App Store has encrypted.
  private(set) var encrypted: Range<Int>?

  init(at start: Int, processor: Int, commands: Bytes) {
    self.processor = Processor(rawValue: processor)
    var rest = commands
    while rest.little32(at: 4) >= 8 {
      let command = rest.upTo(rest.little32(at: 4))
      rest = rest.from(command.count)
      switch Command(rawValue: command.little32(at: 0)) {
      case .segment:
        sections += stride(from: 56, to: command.count, by: 68).map { Self.section(command.from($0), 4, start) }
      case .segment64:
        sections += stride(from: 72, to: command.count, by: 80).map { Self.section(command.from($0), 8, start) }
      case .signature:
        signatureOffset = start + command.little32(at: 8)
      case .encryption, .encryption64:
        let offset = start + command.little32(at: 8)
        if command.little32(at: 16) != 0 { encrypted = offset..<offset + command.little32(at: 12) }
      case nil:
        continue
      }
    }
  }

  /// `width` is that of the address and the size, of which the low halves are enough.
  private static func section(_ header: Bytes, _ width: Int, _ sliceStart: Int) -> Section {
    func name(at offset: Int) -> String {
      header.slice(offset, min(offset + 16, header.firstIndex(of: 0, from: offset) ?? header.count)).string
    }
    let offset = header.little32(at: 32 + 2 * width)
    let size = offset == 0 ? 0 : header.little32(at: 32 + width)
    return Section(
      name: name(at: 0), segment: name(at: 16), address: header.little32(at: 32),
      range: sliceStart + offset..<sliceStart + offset + size,
      holdsCStrings: Int(header[48 + 2 * width]) == cStringsType)
  }
}
