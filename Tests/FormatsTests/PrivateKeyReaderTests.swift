import TestSupport
import Testing

@Suite struct PrivateKeyReaderTests {
  @Test(arguments: [KeyBuilder.pkcs1, KeyBuilder.sec1, KeyBuilder.pkcs8])
  func aTruncatedKeyIsAGap(key: [UInt8]) {
    for length in 0..<key.count where length < 60 || length.isMultiple(of: 50) {
      let reasons = Recording(Array(key.prefix(length))).gapReasons
      #expect(reasons == [.damaged] || (length < 30 && reasons.isEmpty), "\(length) bytes")
    }
  }

  @Test func listsOnlyWhatIsStored() {
    let recording = Recording(KeyBuilder.sec1)
    #expect(recording.leaves.map(\.bytes) == [KeyBuilder.sec1])
    #expect(recording.summary.format?.id == "private key or PKCS#12")
  }
}
