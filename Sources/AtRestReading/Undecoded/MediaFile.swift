import AtRestSupport

/// Names the common files that hold no values to decode: pictures, films, sound, fonts and programs.
package enum MediaFile {
  /// `start` is the file, or its first few thousand bytes.
  package static func name(of start: Bytes) -> String? {
    guard !start.looksLikeText else { return nil }
    return picture(start) ?? film(start) ?? sound(start) ?? font(start) ?? program(start)
  }

  private static func picture(_ bytes: Bytes) -> String? {
    switch PictureKind(bytes) {
    case .png: "PNG"
    case .jpeg: "JPEG"
    case .ktx: "KTX texture"
    case .aapl: "AAPL texture"
    case nil: UndecodedPicture.name(of: bytes)
    }
  }

  private static func film(_ bytes: Bytes) -> String? {
    if bytes.uint32(at: 0) == 0x1A45_DFA3 { return bytes.upTo(64).has(anyOf: ["webm"]) ? "WebM" : "Matroska" }
    if bytes.starts(with: "RIFF") && bytes.from(8).starts(with: "AVI ") { return "AVI" }
    guard bytes[0] == 0 else { return nil }
    switch (bytes.slice(4, 8).string, bytes.slice(8, 12).string) {
    case ("ftyp", "qt  "), ("moov", _), ("wide", _): return "MOV"
    case ("ftyp", "M4A "), ("ftyp", "M4B "), ("ftyp", "M4P "): return "M4A"
    case ("ftyp", _), ("styp", _): return "MP4"
    default: return nil
    }
  }

  private static func sound(_ bytes: Bytes) -> String? {
    if bytes.starts(with: "RIFF") && bytes.from(8).starts(with: "WAVE") { return "WAV" }
    if bytes.starts(with: "FORM") && bytes.from(8).starts(with: "AIF") { return "AIFF" }
    if bytes.starts(with: "caff") { return "CAF" }
    if bytes.starts(with: "OggS") { return "Ogg" }
    if bytes.starts(with: "fLaC") { return "FLAC" }
    if bytes.starts(with: "#!AMR") { return "AMR" }
    if bytes.starts(with: "ID3") && bytes[3] <= 4 { return "MP3" }
    // A frame's header is so short that a second one has to follow.
    if let length = mp3FrameLength(bytes), mp3FrameLength(bytes.from(length)) != nil { return "MP3" }
    if let length = aacFrameLength(bytes), aacFrameLength(bytes.from(length)) != nil { return "AAC" }
    return nil
  }

  private static func mp3FrameLength(_ frame: Bytes) -> Int? {
    let (version, bitRate, sampleRate) = (frame[1] >> 3 & 3, Int(frame[2] >> 4), Int(frame[2] >> 2 & 3))
    guard frame.uint16(at: 0) & 0xFFE6 == 0xFFE2, version != 1, (1...14).contains(bitRate), sampleRate < 3 else {
      return nil
    }
    let kilobits =
      version == 3
      ? [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320]
      : [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160]
    let factor = version == 0 ? 288_000 : 144_000
    return factor * kilobits[bitRate - 1] / [44100, 48000, 32000][sampleRate] + Int(frame[2] >> 1 & 1)
  }

  private static func aacFrameLength(_ frame: Bytes) -> Int? {
    let length = frame.uint32(at: 2) >> 5 & 0x1FFF
    return frame.uint16(at: 0) & 0xFFF6 == 0xFFF0 && length >= 7 ? length : nil
  }

  private static func font(_ bytes: Bytes) -> String? {
    if bytes.starts(with: "wOFF") || bytes.starts(with: "wOF2") { return "WOFF font" }
    if bytes.starts(with: "ttcf") { return "TrueType font collection" }
    if bytes.starts(with: "OTTO") { return "OpenType font" }
    // The count of tables follows the version, and then the first table's name.
    let hasTables = (1...64).contains(bytes.uint16(at: 4)) && bytes[12].isLetter && bytes[13].isLetter
    return hasTables && (bytes.uint32(at: 0) == 0x1_0000 || bytes.starts(with: "true")) ? "TrueType font" : nil
  }

  private static func program(_ bytes: Bytes) -> String? {
    switch bytes.uint32(at: 0) {
    case 0xCFFA_EDFE, 0xCEFA_EDFE, 0xFEED_FACE, 0xFEED_FACF: "Mach-O"
    // A Java class has the same magic, and then a version of 45 or more in the place of this count.
    case 0xCAFE_BABE, 0xCAFE_BABF: bytes.uint32(at: 4) < 45 ? "Mach-O" : nil
    default: nil
    }
  }
}
