import TestSupport
import Testing

@testable import AtRestKit

/// A slow cipher allows some fifteen trials.
@Suite struct KeyRankingTests {
  private static let ordinary = [
    "tableView:didSelectRowAtIndexPath:", "$s7Harbour14LoginViewModelC8passwordSSvg", "_TtC7Harbour11AppDelegate",
    "https://api.example.com/v2/login?next=%@", "/var/mobile/Library/x86_64", "%02x:%02x", "Enter your password.",
    "Invalid key %d", "N4rive5ShapeE", "v24@0:8@16", "T@\"NSString\",C,N,V_password", "_SyncController@5048458",
    "asInt32x4List", "\\bGRANTED\\s+BY\\b", "kCFStreamPropertySSLSettings", "com.example.harbour.sync",
    "passwordTextField", "application/x-www-form-urlencoded", "yyyy-MM-dd'T'HH:mm:ss", "HelveticaNeue-Bold",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
  ]

  private func ranked(_ texts: [String]) -> [String] {
    BundleConstants(["Main": MachOBuilder(strings: texts).bytes]).strings
  }

  @Test(arguments: [
    "Secret-Key", "@daloq3as$qweasdlasasjdnj", "MyS3cretP@ss", "1234567890123456", "my secret key 123", "password123",
    "SuperSecretPassword", "Harbour2019!", "kq8Zr2LmX0vTb4Ne", "x7#Lp(9/Qz]w2%dR", "aGVsbG8gd29ybGQgMTIzNA==",
    "d41d8cd98f00b204e9800998ecf8427e", "ThisIsMyEncryptionKey",
  ])
  func putsAKeyBeforeOrdinaryStrings(key: String) {
    let ranked = ranked(Self.ordinary + [key])
    #expect(ranked.first == key)
    #expect(ranked.count == Self.ordinary.count + 1)
  }

  @Test func putsNearlyAllRandomTextFirst() {
    var random = SeededRandom(seed: 1)
    let keys = (0..<200).map { random.word(14 + $0 % 20) }
    #expect(Set(ranked(Self.ordinary + keys).prefix(200)).subtracting(keys).count <= 2)
    #expect(ranked(Self.ordinary + keys).prefix(196).allSatisfy(keys.contains))
  }

  @Test func prefersWhatStandsBesideAKeyWord() {
    let filler = String(repeating: "-", count: 40)
    let ranked = ranked(["kq8Zr2LmX0vTb4Ne", filler, "encryptionKey", "Hw3Jd9QsY1cFg6Pa"])
    #expect(ranked.prefix(2) == ["Hw3Jd9QsY1cFg6Pa", "kq8Zr2LmX0vTb4Ne"])
  }

  @Test func prefersTheAppsOwnCodeAndListsATextOnce() {
    let constants = BundleConstants([
      "Frameworks/A.framework/A": MachOBuilder(strings: ["kq8Zr2LmX0vTb4Ne", "Hw3Jd9QsY1cFg6Pa"]).bytes,
      "PlugIns/W.appex/W": MachOBuilder(strings: ["Zr5Kb7NvM2xLq8Tc"]).bytes,
      "Main": MachOBuilder(strings: ["Hw3Jd9QsY1cFg6Pa"]).bytes,
    ])
    #expect(constants.texts.map(\.path) == ["Main", "PlugIns/W.appex/W", "Frameworks/A.framework/A"])
  }
}
