import AtRestKit
import TestSupport
import Testing

@testable import AtRestCLI

@Suite struct OwnContactTests {
  private func value(_ kind: Seed.Kind, for contact: OwnContact) throws -> String {
    try #require(Seed.makeSet(reaching: contact).first { $0.kind == kind }).value
  }

  @Test(arguments: [
    ("me@corp.example", #"me\+[a-z]{10}@corp\.example"#), (" me+qa@corp.example", #"me\+qa-[a-z]{10}@corp\.example"#),
    ("@corp.example", #"[a-z]{6}\.[a-z]{6}@corp\.example"#),
  ])
  func buildsOnAnAddress(given: String, pattern: String) throws {
    let address = try value(.email, for: OwnContact(email: given))
    #expect(try address.wholeMatch(of: Regex(pattern)) != nil)
    #expect(try address != value(.email, for: OwnContact(email: given)))
  }

  @Test func takesAnAddressAndANumberAsTheyAre() throws {
    let run = try Run(
      "seeds", "--email", "me@corp.example", "--no-tag", "--phone", "\u{202D}+1\u{A0}(555) 010\u{2011}0199\u{202C}",
      "-f", "env")
    #expect(run.output.contains("email=\"me@corp.example\"\n") && run.output.contains("phone=\"+1 (555) 010-0199\"\n"))
  }

  @Test(arguments: [
    ["--email", "me"], ["--email", "a b@corp.example"], ["--email", "a@b@corp.example"], ["--email", "me@corp"],
    ["--email", "a,b@corp.example"], ["--email", String(repeating: "a", count: 60) + "@corp.example"], ["--email="],
    ["--phone", "12345"], ["--phone", "call me"], ["--phone", "+44 7700, 900123"], ["--no-tag"],
  ])
  func refusesWhatCannotReachAnyone(words: [String]) throws {
    let run = try Run(program: Run.executable, ["seeds"] + words)
    #expect(run.status == 2 && run.output == "" && run.errors.contains(words[0] == "--phone" ? "phone" : "mail"))
  }

  @Test(arguments: ["json", "csv", "env"]) func everyDrawReadsBackWithoutAWarning(format: String) throws {
    let folder = try TemporaryFolder()
    let contacts = [
      OwnContact(), OwnContact(email: "o'brien@corp.example", phone: "(555) 010-0199"),
      OwnContact(email: "a$b`c#d=e|f@corp.example", phone: "07700900123"), OwnContact(email: "@bücher.example"),
    ]
    for draw in 0..<1000 {
      let seeds = try Seed.makeSet(reaching: contacts[draw % contacts.count])
      let file = try SeedsFile(path: folder.write("seeds", seeds.text(as: format).bytes))
      try #require(file.seeds == seeds)
      try #require(file.warnings + SeedWarnings.all(for: file.seeds) == [])
    }
  }
}
