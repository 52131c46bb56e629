import AtRestSupport

/// Follows the constants that arm64 code builds in its registers, straight through and taking no branch.
struct ARM64Constants {
  private static let zeroRegister = 31
  /// x19 to x28.
  private static let keptByCalls: UInt32 = 0x1FF8_0000

  private(set) var strings = SmallStrings()
  private(set) var stored = StoredBytes()

  private var values = [UInt64](repeating: 0, count: 32)
  private var starts = [Int](repeating: 0, count: 32)
  /// A bit for each register that holds a constant, and for each whose constant may yet be added to.
  private var known: UInt32 = 0
  private var unfinished: UInt32 = 0
  private var position = 0

  init(_ code: Bytes) {
    while position < code.count {
      let instruction = Instruction(bits: code.littleEndian(UInt32.self, at: position))
      if known != 0 || instruction.isMove || instruction.isLogicalImmediate { run(instruction) }
      position += 4
    }
    finish(unfinished)
    stored.finish()
  }

  private mutating func run(_ instruction: Instruction) {
    if instruction.isMove {
      move(instruction)
    } else if instruction.isBranch {
      finish(unfinished)
      if instruction.isCall { known &= Self.keptByCalls }
      if instruction.isCall || instruction.isReturn { stored.finish() }
      if instruction.isReturn { known = 0 }
    } else if let store = instruction.store {
      keep(instruction.target, as: store, plus: 0)
      if store.isPair { keep(instruction[10, 5], as: store, plus: store.width) }
    } else if let result = result(of: instruction) {
      if instruction.source != instruction.target { begin(instruction.target) }
      set(instruction, to: result)
    } else if instruction.mayWriteTarget {
      finish(1 << instruction.target)
      known &= ~(1 << instruction.target)
    }
  }

  /// `movn`, `movz` or `movk`.
  private mutating func move(_ instruction: Instruction) {
    let shift = 16 * instruction[21, 2]
    let part = UInt64(instruction[5, 16]) << shift
    if instruction[29, 2] != 3 {
      begin(instruction.target)
      set(instruction, to: instruction[29, 2] == 0 ? ~part : part)
    } else if let old = value(of: instruction.target) {
      set(instruction, to: old & ~(0xFFFF << shift) | part)
    }
  }

  /// Compilers make a constant from a pattern or from another constant, where that is shorter.
  private func result(of instruction: Instruction) -> UInt64? {
    guard let source = value(of: instruction.source) else { return nil }
    if instruction.isLogicalImmediate, let mask = instruction.bitMask {
      switch instruction[29, 2] {
      case 1: return source | mask
      case 2: return source ^ mask
      default: return source & mask
      }
    }
    if instruction.isAddImmediate, instruction.source != Self.zeroRegister {
      let amount = UInt64(instruction[10, 12]) << (12 * instruction[22, 1])
      return instruction[30, 1] == 0 ? source &+ amount : source &- amount
    }
    guard instruction.isOrShifted, let other = value(of: instruction[16, 5]) else { return nil }
    return source | other << instruction[10, 6]
  }

  private func value(of register: Int) -> UInt64? {
    if register == Self.zeroRegister { return 0 }
    return known >> register & 1 == 1 ? values[register] : nil
  }

  private mutating func begin(_ register: Int) {
    finish(1 << register)
    starts[register] = position
  }

  private mutating func set(_ instruction: Instruction, to value: UInt64) {
    guard instruction.target != Self.zeroRegister else { return }
    values[instruction.target] = instruction.isWide ? value : value & 0xFFFF_FFFF
    known |= 1 << instruction.target
    unfinished |= 1 << instruction.target
  }

  private mutating func finish(_ registers: UInt32) {
    while unfinished & registers != 0 {
      let register = (unfinished & registers).trailingZeroBitCount
      unfinished &= ~(1 << register)
      strings.add(values[register], register: register, at: starts[register])
    }
  }

  private mutating func keep(_ register: Int, as store: Instruction.Store, plus distance: Int) {
    finish(1 << register)
    // Whole words of zeros are other fields.
    guard let value = value(of: register), value != 0 || store.width == 1 else { return }
    let start = register == Self.zeroRegister ? position : starts[register]
    stored.add(value, width: store.width, base: store.base, offset: store.offset + distance, madeAt: start)
  }
}

private struct Instruction {
  struct Store {
    let base: Int
    let offset: Int
    let width: Int
    var isPair = false
  }

  let bits: UInt32

  subscript(lowest: Int, count: Int) -> Int { Int(bits) &>> lowest & (1 &<< count &- 1) }

  var target: Int { self[0, 5] }
  var source: Int { self[5, 5] }
  var isWide: Bool { self[31, 1] == 1 }
  var isMove: Bool { bits & 0x1F80_0000 == 0x1280_0000 }
  var isLogicalImmediate: Bool { bits & 0x1F80_0000 == 0x1200_0000 }
  var isAddImmediate: Bool { bits & 0x3F80_0000 == 0x1100_0000 }
  var isOrShifted: Bool { bits & 0x7FE0_0000 == 0x2A00_0000 }
  var isBranch: Bool { bits & 0x1C00_0000 == 0x1400_0000 }
  var isCall: Bool { bits & 0xFC00_0000 == 0x9400_0000 || bits & 0xFEFF_0000 == 0xD63F_0000 }
  var isReturn: Bool { bits & 0xFFFF_0000 == 0xD65F_0000 }
  /// All but the vector instructions, which have registers of their own, and the other stores.
  var mayWriteTarget: Bool {
    self[26, 1] == 0 && !(bits & 0x0AC0_0000 == 0x0800_0000 || bits & 0x3A40_0000 == 0x2800_0000)
  }

  /// `str`, `stur` or `stp`, of any width, at a fixed offset.
  var store: Store? {
    let width = 1 << self[30, 2]
    if bits & 0x3FC0_0000 == 0x3900_0000 { return Store(base: source, offset: self[10, 12] * width, width: width) }
    if bits & 0x3FE0_0C00 == 0x3800_0000 { return Store(base: source, offset: signed(12, 9), width: width) }
    guard bits & 0x7FC0_0000 == 0x2900_0000 else { return nil }
    let half = isWide ? 8 : 4
    return Store(base: source, offset: signed(15, 7) * half, width: half, isPair: true)
  }

  /// A run of ones, rotated and repeated.
  var bitMask: UInt64? {
    let code = self[22, 1] << 6 | ~self[10, 6] & 63
    guard code > 1 else { return nil }
    let size = 1 << (Int.bitWidth - 1 - code.leadingZeroBitCount)
    var pattern = UInt64.max >> (63 - self[10, 6] % size)
    for shift in stride(from: size, to: 64, by: size) { pattern |= pattern << shift }
    return pattern >> self[16, 6] | pattern << (64 - self[16, 6])
  }

  private func signed(_ lowest: Int, _ count: Int) -> Int { (self[lowest, count] << (64 - count)) >> (64 - count) }
}
