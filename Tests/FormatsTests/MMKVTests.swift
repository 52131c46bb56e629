import AtRestSupport
import TestSupport
import Testing

@Suite struct MMKVTests {
  private func session(key: [UInt8]? = nil) -> MMKVBuilder {
    var store = MMKVBuilder(key: key)
    store.set("token", "first")
    store.set("grant", "revoked")
    store.set("token", "second")
    store.remove("grant")
    store.set("profile", #"{"member":"Ada"}"#)
    return store
  }

  private func expectSession(in recording: Recording) {
    #expect(recording.locations(of: "second") == ["token"])
    #expect(recording.locations(of: "Ada") == ["profile › member"])
    #expect(recording.locations(of: "first", deleted: true) == ["token"])
    #expect(recording.locations(of: "revoked", deleted: true) == ["grant"])
    #expect(recording.locations(of: "grant") == [])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [true, false], [1, 2]) func theLastEntryForAKeyIsLive(statesSize: Bool, fileCount: Int) {
    var store = session()
    store.statesSize = statesSize
    expectSession(in: Recording(files: Array(store.files().prefix(fileCount))))
  }

  @Test(arguments: [nil, 0, 1_900_000_000] as [UInt32?]) func readsEachKindOfValue(expiry: UInt32?) {
    var store = MMKVBuilder()
    store.expiry = expiry
    store.set("pin", 4711)
    store.set("debt", -12)
    store.set("code", "1234567")
    store.set("double", encoded: 90210.0.bitPattern.littleEndianBytes)
    store.set("float", encoded: Float(2.5).bitPattern.littleEndianBytes)
    store.set("user", encoded: PlistValue.keyedArchive(className: "User", ["name": "Ada"]).binary)
    let recording = Recording(files: store.files())
    let locations = ["4711", "-12", "1234567", "90210", "2.5", "Ada"].flatMap { recording.locations(of: $0) }
    #expect(locations == ["pin", "debt", "code", "double", "float", "user › User.name"])
    #expect(recording.locations(of: "1900000000").first == (expiry == 1_900_000_000 ? "pin › expiry" : nil))
    #expect(recording.problems.isEmpty)
  }

  @Test func whatFollowsThePartInUseIsDeleted() {
    var (old, store) = (MMKVBuilder(), session())
    old.set("token", "oldest")
    old.set("pin", 4711)
    store.leftovers = "end of a value".bytes + old.entries
    let recording = Recording(files: store.files())
    expectSession(in: recording)
    let locations = ["end of a value", "oldest", "4711"].flatMap { recording.locations(of: $0, deleted: true) }
    #expect(locations == ["unused space", "token", "pin"])
  }

  @Test func isReadWhateverItsFirstByte() {
    for length in 1...400 {
      var store = MMKVBuilder()
      let value = String(repeating: "!", count: length)
      store.set("padding", value)
      #expect(Recording(files: store.files()).locations(of: value) == ["padding"])
    }
  }

  @Test(arguments: [16, 32], [1, 4] as [UInt32]) func opensWithAPaddedPassphrase(length: Int, version: UInt32) throws {
    let key = "sesame".bytes + repeatElement(0, count: length - 6)
    var store = session(key: key)
    store.version = version
    let locked = Recording(files: store.files())
    #expect(locked.gapReasons == [.encrypted])
    let lock = try #require(locked.summary.lock)
    #expect(lock.opens(.raw(key)) && lock.opens(.passphrase("sesame".bytes)) && !lock.opens(.passphrase([])))
    expectSession(in: Recording(files: store.files(), key: .passphrase("sesame".bytes)))
    #expect(Recording(files: store.files(), key: .passphrase("barley".bytes)).gapReasons == [.encrypted])
  }

  @Test(arguments: [4, 100_000]) func theLockOfASingleValueRefusesOtherKeys(length: Int) throws {
    var store = MMKVBuilder(key: "0123456789abcdef".bytes)
    store.set("pin", String(repeating: "7", count: length))
    let lock = try #require(Recording(files: store.files()).summary.lock)
    #expect(lock.opens(.passphrase("0123456789abcdef is all that counts".bytes)))
    var random = SeededRandom(seed: 3)
    #expect(!(0..<5000).contains { _ in lock.opens(.raw(random.bytes(32))) })
  }

  @Test func aTruncatedStoreIsReadAsFarAsItGoes() {
    let (store, files) = (session(), session().files())
    for length in 24..<8 + store.entries.count {
      let recording = Recording(files: [(files[0].path, Array(files[0].bytes.prefix(length))), files[1]])
      #expect(recording.leaves.contains { $0.text == "first" && $0.location == "token" })
      #expect(recording.gapReasons == [.damaged])
    }
  }

  @Test func aChangedByteIsAGap() {
    for index in 4..<8 + session().entries.count {
      var files = session().files()
      files[0].bytes[index] ^= 0xFF
      #expect(Recording(files: files).gapReasons.contains(.damaged))
    }
  }

  @Test func leavesOtherFilesAlone() {
    var random = SeededRandom(seed: 4)
    for size: UInt32 in [0, 9, 100, 4092] {
      #expect(Recording(size.littleEndianBytes + random.bytes(4092)).summary.format?.id != "MMKV")
    }
    #expect(Recording([UInt8](repeating: 0, count: 4096)).summary.format?.id != "MMKV")
    #expect(Recording(files: [("a", random.bytes(4096)), ("a.crc", random.bytes(4096))]).summary.format?.id != "MMKV")
  }
}
