import AtRestSupport
import TestSupport
import Testing

@testable import AtRestPictures
@testable import AtRestReading

@Suite struct PictureTests {
  private static let snapshot = "Library/SplashBoard/Snapshots/sceneID:com.example.bank-default/1@2x"
  private static let firstLine = ["text in picture › line 1"]
  private static let missing = Program(
    name: "atrest-no-such-program", debianPackage: "tesseract-ocr", homebrewFormula: "tesseract")
  private let email = "quentin.marsh@example.com"
  private let stripes = TextureFixture(levels: [0, 255, 0, 255], across: 2)

  private func render(_ drawing: String, as options: String = "-png", size: (Int, Int) = (300, 120)) throws -> [UInt8] {
    let pdftoppm = Program(name: "pdftoppm", debianPackage: "poppler-utils", homebrewFormula: "poppler")
    let output = try PDFFixture.file(pages: [drawing], size: size).withBytes {
      try pdftoppm.run(options.split(separator: " ").map(String.init) + ["-r", "144", "-"], input: $0).output
    }
    return withExtendedLifetime(output) { output.bytes.array }
  }

  private func record(_ bytes: [UInt8], at path: String = snapshot, all: Bool = false, with ocr: Program = .tesseract)
    -> Recording
  {
    let readers: [any FormatReader] = [PictureReader(readsEveryPicture: all, tesseract: ocr), GzipReader()]
    return Recording(files: [(path, bytes), ("other", [])], registry: FormatRegistry(readers: readers, describers: []))
  }

  @Test(arguments: ["-png", "-jpeg"]) func readsEachLineOfASnapshot(format: String) throws {
    let recording = record(try render(PDFFixture.text([email, "Balance 250"]), as: format))
    #expect(recording.locations(of: email) == Self.firstLine)
    #expect(recording.locations(of: "Balance 250") == ["text in picture › line 2"])
    #expect(recording.locations(of: email + "Balance 250") == ["text in picture"])
    #expect(recording.leaves.first?.kind == .ocr)
    #expect(recording.summary.snapshot == .showsSomething)
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [("0 1 -1 0 120 0", "turned right"), ("0 -1 1 0 0 300", "turned left")])
  func readsALandscapeSnapshot(matrix: String, turn: String) throws {
    let picture = try render("\(matrix) cm " + PDFFixture.text([email, "Balance 250"]), size: (120, 300))
    let recording = record(picture)
    #expect(recording.locations(of: email).contains("text in picture (\(turn)) › line 1"))
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [["4821"], ["Ann", "Bob", "Eve"], ["Signed in as Quentin Marsh", "Balance 250", "Pay, or apply"]])
  func turnsOnlyAPageWhoseTextIsSideways(lines: [String]) throws {
    for (background, ink) in [("1 g", "0 g"), ("0.1 g", "0.9 g")] {
      let page = Page(
        try render("\(background) 0 0 300 120 re f \(ink) " + PDFFixture.text(lines)).withBytes(Picture.init))
      #expect(!page.withoutBackground().hasSidewaysText)
      for turn in Page.Turn.allCases { #expect(page.turned(turn).withoutBackground().hasSidewaysText) }
    }
  }

  @Test func readsThePlainChunkInEitherCase() throws {
    let expected = try stripes.ktx(compressed: false).withBytes(Picture.init).pixels
    #expect(try stripes.aapl(compressed: false, plainTag: "ASTC").withBytes(Picture.init).pixels == expected)
  }

  /// At 64 blocks across, the number of blocks fits rows as well as tiles.
  @Test(arguments: [40, 64], [nil, false, true])
  func findsTheOrderOfUncompressedBlocks(across: Int, startsDown: Bool?) throws {
    func level(x: Int, y: Int) -> UInt8 { UInt8(3 * x + y) }
    let rows = (0..<32).flatMap { y in (0..<across).map { level(x: $0, y: y) } }
    var stored = TextureFixture(levels: rows, across: across)
    if let startsDown {
      let tiles = (0..<2048).map { index in
        func coordinate(from bit: Int) -> Int { (0..<5).reduce(0) { $0 | (index >> (2 * $1 + bit) & 1) << $1 } }
        return level(
          x: index / 1024 * 32 + coordinate(from: startsDown ? 1 : 0), y: coordinate(from: startsDown ? 0 : 1))
      }
      stored = TextureFixture(levels: tiles, across: 64)
      stored.width = UInt32(across * 4)
    }
    let expected = try TextureFixture(levels: rows, across: across).ktx(compressed: false).withBytes(Picture.init)
    let isSame =
      try FuzzCorpus.add(stored.aapl(compressed: false), as: "picture").withBytes(Picture.init).pixels
      == expected.pixels
    #expect(isSame)
  }

  @Test func readsAProgressiveJPEG() throws {
    let picture = try render(PDFFixture.text([email]), as: "-jpeg -jpegopt progressive=y")
    #expect(record(picture).locations(of: email) == Self.firstLine)
  }

  @Test func aJPEGWithAFlawIsReadAndIsAGap() throws {
    let picture = try render(PDFFixture.text([email]), as: "-jpeg")
    let recording = record(picture.dropLast(2) + [UInt8](repeating: 1, count: 32) + picture.suffix(2))
    #expect(recording.locations(of: email) == Self.firstLine)
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func readsDarkMode() throws {
    let picture = try render("0.1 g 0 0 300 120 re f 0.9 g " + PDFFixture.text([email]))
    #expect(record(picture).locations(of: email) == Self.firstLine)
  }

  @Test func readsLightTextOnAButtonBesideDarkText() throws {
    let button = "0 0.48 1 rg 10 20 200 44 re f 1 g BT /F1 14 Tf 20 37 Td (Pay Quentin Marsh) Tj ET 0 g "
    let recording = record(try render(button + PDFFixture.text([email])))
    #expect(recording.locations(of: email) == Self.firstLine)
    #expect(recording.locations(of: "Pay Quentin Marsh") == ["text in picture › line 2"])
  }

  @Test func readsTheTextInATexture() throws {
    let picture = try render(PDFFixture.text(["Savings account"])).withBytes(Picture.init)
    let levels = (30..<80).flatMap { y in (20..<320).map { picture.pixels[(y * picture.size.width + $0) * 4] } }
    let recording = record(TextureFixture(levels: levels, across: 300).ktx(compressed: true), at: "tmp/moved")
    #expect(recording.locations(of: "Savings account") == Self.firstLine)
    #expect(recording.summary.snapshot == .showsSomething)
  }

  @Test(arguments: [false, true]) func decodesBothFormsOfTexture(compressed: Bool) throws {
    let row: [UInt8] = [0, 255].flatMap { level in (0..<4).flatMap { _ in [level, level, level, 255] } }
    for file in [stripes.ktx(compressed: compressed), stripes.aapl(compressed: compressed)] {
      #expect(try file.withBytes(Picture.init).pixels == (0..<8).flatMap { _ in row })
    }
  }

  @Test func writesAndScalesPNG() throws {
    let picture = try stripes.ktx(compressed: false).withBytes(Picture.init)
    #expect(try picture.png(longestSide: 100).withBytes(Picture.init).pixels == picture.pixels)
    #expect(try picture.png(longestSide: 1).withBytes(Picture.init).pixels == [127, 127, 127, 255])
  }

  @Test func aBlankSnapshotNeedsNoRecognition() throws {
    let white = TextureFixture(levels: [255, 255, 255, 255], across: 2).ktx(compressed: true)
    let noisy = TextureFixture(levels: [250, 255, 252, 255], across: 2).aapl(compressed: false)
    for file in [white, noisy, try render("0.2 0.4 0.8 rg 0 0 300 120 re f", as: "-jpeg")] {
      let recording = record(file, with: Self.missing)
      #expect(recording.summary.snapshot == .blank)
      #expect(recording.problems.isEmpty)
    }
  }

  @Test(arguments: [
    ("Library/Caches/Snapshots/app/1.png", true), ("Snapshots/app/1.png", true), ("sceneID_app/1.png", true),
    ("dump/Library/SplashBoard/Snapshots/1.png", true), ("Documents/Snapshots/1.png", false),
    ("MyCaches/Snapshots/1.png", false),
  ])
  func knowsSnapshotFolders(path: String, isSnapshot: Bool) throws {
    let png = try stripes.ktx(compressed: false).withBytes(Picture.init).png()
    let recording = record(png, at: path, with: Self.missing)
    #expect(recording.summary.snapshot == (isSnapshot ? .showsSomething : nil))
    #expect(recording.gapReasons == (isSnapshot ? [.unsupported] : []))
    #expect(recording.problems.allSatisfy { $0.error.description.hasSuffix("(install tesseract-ocr)") })
  }

  @Test func readsOtherPicturesOnRequest() throws {
    let file = try render(PDFFixture.text([email])).gzipped
    #expect(record(file, at: "photo.gz").locations(of: email) == [])
    let recording = record(file, at: "photo.gz", all: true)
    #expect(recording.locations(of: email) == ["gzip › text in picture › line 1"])
    #expect(recording.summary.snapshot == nil)
  }

  @Test func leavesGameTexturesAlone() {
    var other = stripes
    other.format = 0x9278
    for texture in [stripes, other] {
      let recording = record(texture.ktx(compressed: false), at: "Documents/wall.ktx", all: true, with: Self.missing)
      #expect(recording.summary.snapshot == nil)
      #expect(recording.problems.isEmpty)
    }
    #expect(record(other.ktx(compressed: false)).gapReasons == [.unsupported])
  }

  @Test func stillDecodesMetadata() throws {
    let file = try render("") + "\0written by Quentin Marsh\0".bytes
    #expect(record(file).locations(of: "written by Quentin Marsh") == ["offset \(file.count - 25)"])
  }

  @Test func aTruncatedPictureIsDamaged() throws {
    let drawing = PDFFixture.text([email])
    let textures = [stripes.ktx(compressed: true), stripes.ktx(compressed: false), stripes.aapl(compressed: true)]
    for file in try textures + [render(drawing), render(drawing, as: "-jpeg")] {
      for length in [14, file.count / 2, file.count - 20] {
        #expect(record(Array(file.prefix(length))).gapReasons == [.damaged])
      }
    }
  }

  @Test func refusesHostilePictures() {
    var huge = stripes
    (huge.width, huge.height) = (.max, .max)
    #expect(record(huge.ktx(compressed: true)).gapReasons == [.limit])

    func chunk(_ tag: String, _ body: [UInt8]) -> [UInt8] {
      UInt32(body.count).bigEndianBytes + tag.bytes + body + [0, 0, 0, 0]
    }
    var bomb: [UInt8] = [0x89] + "PNG\r\n\u{1A}\n".bytes + chunk("IHDR", [0, 0, 0, 9, 0, 0, 0, 9, 8, 0, 0, 0, 0])
    bomb += chunk("IDAT", [UInt8](repeating: 0, count: 100_000).deflated(.zlib)) + chunk("IEND", [])
    #expect(record(bomb).problems.map(\.error.description) == ["picture: it holds more data than pixels"])

    let frame: [UInt8] = [0xFF, 0xD8, 0xFF, 0xC0, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0]
    let table: [UInt8] = [0xFF, 0xC4, 0, 19, 0] + [UInt8](repeating: 200, count: 16)
    #expect(record(frame + table + [0xFF, 0xD9]).gapReasons == [.damaged])

    let lossless: [UInt8] = [0xFF, 0xD8, 0xFF, 0xC3, 0, 2, 0xFF, 0xD9]
    #expect(record(lossless).gapReasons == [.unsupported])
  }

  @Test func joinsOnlyLinesThatMayHaveWrapped() {
    #expect(TextRecognizer.unwrapped(["Back", "Send to 14 Harbour"]) == nil)
    #expect(TextRecognizer.unwrapped(["Send to 14 Harbour", "Road"]) == "Send to 14 Harbour Road")
    #expect(TextRecognizer.unwrapped(["Key", "abcdefghijklmnop", "qrs"]) == "Key abcdefghijklmnopqrs")
  }
}
