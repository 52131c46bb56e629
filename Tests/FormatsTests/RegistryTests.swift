import AtRestFormats
import AtRestReading
import Testing

@Suite struct RegistryTests {
  /// Sources keep a file with its sidecars, and know nothing of readers.
  @Test func storesKnowEveryReadersSidecars() {
    #expect(Set(FormatRegistry.standard.readers.flatMap(\.sidecarSuffixes)) == Set(Store.sidecarSuffixes))
  }
}
