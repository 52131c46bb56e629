import AtRestModel
import AtRestReading
import AtRestSupport

/// Reads the text in app-switcher snapshots, and on request in every PNG and JPEG.
struct PictureReader: FormatReader {
  /// No legible text fits in fewer pixels.
  private static let shortestSideWithText = 8

  let format = Format("picture", .needsProgram)
  let signature = Signature.firstByte([0xAB, 0x41, 0x89, 0xFF])
  private let readsEveryPicture: Bool
  private let recognizer: TextRecognizer

  init(readsEveryPicture: Bool, tesseract: Program = .tesseract) {
    self.readsEveryPicture = readsEveryPicture
    recognizer = TextRecognizer(program: tesseract)
  }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    if Bitmap.hasSignature(probe.bytes) { return readsEveryPicture || SnapshotFolder(of: store) != nil }
    // A game's large texture is not worth holding in memory.
    return Texture.hasSignature(probe.bytes) && (probe.isComplete || Self.isSnapshot(probe.bytes, store: store))
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let isSnapshot = Self.isSnapshot(bytes, store: store)
    if isSnapshot || Bitmap.hasSignature(bytes) {
      if isSnapshot { sink.files.note(.undecoded) }
      let page = try page(of: bytes, with: sink)
      if isSnapshot { sink.files.note(page == nil ? .blank : .showsSomething) }
      if let page { try recognizer.read(page, with: sink) }
    }
    try sink.salvage(Value(bytes, .bytes), isText: false)
  }

  /// Nil if the picture is blank.
  private func page(of file: Bytes, with sink: ValueSink) throws -> Page? {
    func page(size: PictureSize, decode: () throws -> Picture?) throws -> Page? {
      try sink.budget.spend(decoded: size.pixelCount)
      guard min(size.width, size.height) >= Self.shortestSideWithText else { return nil }
      return try sink.memory.holding(size.pixelCount * 4) {
        try decode().flatMap { $0.isBlank ? nil : Page($0) }
      }
    }
    guard Texture.hasSignature(file) else {
      let bitmap = try Bitmap(file)
      return try page(size: bitmap.size) { try bitmap.decode(report: sink.report) }
    }
    let texture = try Texture(file)
    return try page(size: texture.size) {
      let blocks = try texture.blocks()
      return Texture.isUniform(blocks) ? nil : try texture.decode(blocks)
    }
  }

  private static func isSnapshot(_ file: Bytes, store: Store?) -> Bool {
    if SnapshotFolder(of: store) != nil { return true }
    guard Texture.hasSignature(file) else { return false }
    // Whoever gives one texture as the whole input wants it read.
    return Texture.isMadeByApple(file) || (store?.neighbours.entries.count == 1 && (try? Texture(file)) != nil)
  }
}
