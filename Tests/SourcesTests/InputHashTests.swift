import AtRestModel
import AtRestSources
import AtRestSupport
import TestSupport
import Testing

@Suite struct InputHashTests {
  @Test(arguments: ["", "a"]) func aCancelledAuditHashesNothing(name: String) throws {
    let folder = try TemporaryFolder(["a": [1]])
    let cancellation = Cancellation()
    cancellation.cancel()
    #expect(throws: CancellationError.self) {
      try WorkerPool.run(jobs: 2) { try InputHash(of: folder[name], workers: $0, cancellation: cancellation) }
    }
  }
}
