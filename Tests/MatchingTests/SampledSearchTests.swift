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

  @Test func ofManyLiteralsThatAreAlikeOnlyTheOneThatIsThereIsACandidate() {
    let search = SampledSearch((0..<300).map { ($0, Array("qa.tester+\(1000 + $0)@example.com".utf8)) })
    for offset in 0..<15 {
      let text = String(repeating: " ", count: offset) + "qa.tester+x7@example.com, QA.Tester+1217@example.com"
      var position = 0
      var ids: [Int] = []
      text.withBytes { search.search($0, from: &position, before: $0.count) { id, _ in ids.append(id) } }
      #expect(ids == [217])
    }
  }
}
