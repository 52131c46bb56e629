import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestFormats
@testable import AtRestReading

@Suite struct UndecodedFormatTests {
  private static let snapshot = "Library/SplashBoard/Snapshots/a/b@3x.heic"
  private let heic = "\0\0\0\u{18}ftypheic".bytes + noise(100)

  private static func noise(_ count: Int) -> [UInt8] {
    var random = SeededRandom(seed: 3)
    return random.bytes(count)
  }

  /// Fourteen literal codes of nine bits.
  private static let lzw: [UInt8] = [
    0x61, 0xC4, 0x8C, 0x21, 0x53, 0xC6, 0xCC, 0x19, 0x34, 0x69, 0xD4, 0xAC, 0x61, 0xD3, 0xC6, 0x0D,
  ]

  private static let samples: [(name: String, reason: Gap.Reason, bytes: [UInt8])] = [
    ("7z", .unsupported, [0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C] + noise(1018)),
    ("RAR", .unsupported, "Rar!\u{1A}\u{7}\u{1}\0".bytes + noise(40)),
    ("Apple Archive", .unsupported, "AA01\u{20}\0TYP1D".bytes + noise(40)),
    ("compressed Apple Archive", .unsupported, "pbzx\0\0\0\0\u{1}\0\0\0".bytes + noise(40)),
    ("Apple Encrypted Archive", .encrypted, "AEA1\u{1}\0\0\0".bytes + noise(40)),
    ("legacy LZ4 frame", .unsupported, [0x02, 0x21, 0x4C, 0x18, 0x28, 0, 0, 0] + noise(40)),
    ("Unix compress", .unsupported, [0x1F, 0x9D, 0x90] + lzw),
    ("OpenSSL enc", .encrypted, "Salted__".bytes + noise(24)),
    ("age", .encrypted, "age-encryption.org/v1\n-> scrypt salt 18\n".bytes),
    ("OpenPGP message", .encrypted, [0x8C, 13, 4, 9, 3, 2] + noise(9) + [0xD2, 40, 1] + noise(39)),
    ("KeePass", .encrypted, [0x03, 0xD9, 0xA2, 0x9A, 0x67, 0xFB, 0x4B, 0xB5] + noise(40)),
  ]

  @Test(arguments: samples) func isAGapAsAFileAndInValues(name: String, reason: Gap.Reason, bytes: [UInt8]) throws {
    let plist: PlistValue = ["a": .data(bytes)]
    for file in [bytes, plist.binary, #"{"a": "\#(bytes.base64)"}"#.bytes, bytes.gzipped] {
      let problems = Recording(file).problems.map(\.error)
      #expect(problems.map(\.reason) == [reason] && problems.allSatisfy { $0.description.hasPrefix(name) })
    }
    let store = FileSet([Entry(path: "file", bytes: bytes)]).stores()[0]
    #expect(try FormatRegistry.standard.formatName(of: store) == name)
  }

  @Test func itsBytesAreStillCarved() {
    let recording = Recording("Salted__".bytes + [0, 1] + "inner".bytes.gzipped)
    #expect(recording.locations(of: "inner") == ["offset 10 › gzip"])
  }

  @Test func aFileTooLargeToHoldIsTheSameGap() {
    let file = "pbze".bytes + [UInt8](repeating: 0, count: ScratchMemory.windowSize)
    #expect(Recording(file).gapReasons == [.unsupported])
  }

  @Test func aShortMagicBeforeNoiseOrTextIsChance() {
    var random = SeededRandom(seed: 5)
    for format in UndecodedFormat.all {
      for magic in format.magics where magic.count < 6 {
        let matches = (0..<300).count { _ in
          (magic + random.bytes(200)).withBytes { format.matches($0, isGuess: true) }
        }
        // Of a legacy LZ4 frame's header only nine more bits are fixed.
        #expect(matches <= (format.name.hasSuffix("LZ4 frame") ? 8 : 0), "\(format.name)")
      }
    }
    for text in ["Salted__ is how it starts", "AA01 leaves at ten", "pbzxQUJDREVGR0hJSktMTU5P", "MSCF and LZIP"] {
      #expect(Recording(text).problems.isEmpty)
    }
  }

  @Test func aSnapshotThatCannotBeDecodedIsAGap() {
    let cutShort = [0x89] + "PNG\r\n\u{1A}\n".bytes
    for file in [heic, Self.noise(300), cutShort] {
      let recording = Recording(files: [(Self.snapshot, file)])
      #expect(recording.problems.count == 1 && recording.summary.snapshot == .undecoded)
    }
    #expect(Recording(files: [("Library/SplashBoard/Snapshots/.DS_Store", Self.noise(300))]).problems.isEmpty)
  }

  @Test func anotherPictureIsAGapOnlyIfEveryPictureIsToBeRead() {
    let film = "\0\0\0\u{18}ftypmp42".bytes + Self.noise(100)
    #expect(Recording(heic).problems.isEmpty)
    #expect(Recording(files: [("a.mp4", film)], registry: .readingEveryPicture).problems.isEmpty)
    let recording = Recording(files: [("a.heic", heic)], registry: .readingEveryPicture)
    #expect(recording.gapReasons == [.unsupported] && recording.summary.snapshot == nil)
  }
}
