import AtRestMatching
import AtRestModel
import Testing

@Suite struct OCRMatchingTests {
  @Test(arguments: [
    ("Email: quentin.marsh10@example.com", [0]), ("quentln. rnarshlO@examp1e.corn", [0]),
    ("quentin.marsh10@exanple.com", [0]),
    ("another.person10@example.com", []), ("PIN 4O17", [1]), ("140170", []),
  ])
  func toleratesLookAlikes(text: String, targets: [Int]) throws {
    let matcher = try Matcher(seeds: [
      Seed(name: "email", value: "quentin.marsh10@example.com"), Seed(name: "pin", value: "4017"),
    ])
    #expect(text.withBytes(matcher.matches(inOCR:)).map(\.target) == targets)
  }
}
