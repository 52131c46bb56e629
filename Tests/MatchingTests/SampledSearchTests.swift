import AtRestSupport
import Testing

@testable import AtRestMatching

@Suite struct SampledSearchTests {
  @Test(arguments: 8...24) func findsALiteralOnceAtEveryOffsetWhereverTheSearchPauses(length: Int) {
    let literal = Array("The quick brown fox jumps".utf8.prefix(length))
    let search = SampledSearch([(7, literal)])
    for offset in 0..<30 {
      (Array(repeating: 0xFF, count: offset) + literal.map(\.lowercased)).withBytes { bytes in
        var (position, hits) = (0, [[Int]]())
        for end in [offset / 2, offset + 3, bytes.count] {
          search.search(bytes, from: &position, before: end) { hits.append([$0, $1]) }
        }
        #expect(hits == [[7, offset + length]] && search.mayMatch(bytes))
      }
    }
  }
}
