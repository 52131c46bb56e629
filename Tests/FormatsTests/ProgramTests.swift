import AtRestSupport
import TestSupport
import Testing

@testable import AtRestPictures
@testable import AtRestReading

@Suite struct ProgramTests {
  private let shell = Program(
    name: "sh", debianPackage: "dash", homebrewFormula: "dash", processorSeconds: 1, mostOutput: 8 << 20)
  private let input = [UInt8](repeating: 0x61, count: 4 << 20)

  private func run(_ script: String) throws -> (status: Int, output: [UInt8]) {
    let (status, output) = try input.withBytes { try shell.run(["-c", script], input: $0) }
    return withExtendedLifetime(output) { (status, output.bytes.array) }
  }

  @Test(arguments: 0..<4) func passesMoreThanAPipeHoldsBothWays(_: Int) throws {
    #expect(try run("cat") == (0, input))
  }

  @Test func survivesAProgramThatReadsNothing() throws {
    #expect(try run("exec <&-; echo $OMP_THREAD_LIMIT; exit 3") == (3, "1\n".bytes))
  }

  @Test(arguments: ["yes", "while :; do :; done"]) func stopsAProgramThatNeverEnds(script: String) {
    #expect(#expect(throws: ReadError.self) { try run(script) }?.reason == .limit)
  }

  @Test func aCrashIsDamage() {
    #expect(throws: ReadError.damaged("sh crashed on it")) { try run("kill -SEGV $$") }
  }
}
