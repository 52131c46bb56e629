import AtRestSupport
import Foundation

/// One parser, or a few that share a format.
struct FuzzTarget {
  let name: String
  /// The folders of `FuzzCorpus` that it starts from.
  let corpus: [String]
  /// May throw: only a crash, a hang or a sanitizer's report is a failure.
  let run: (Bytes) throws -> Void

  init(_ name: String, corpus: [String], run: @escaping (Bytes) throws -> Void) {
    self.name = name
    self.corpus = corpus
    self.run = run
  }
}

private typealias InputHandler = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
private typealias ArgumentList = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

@_silgen_name("LLVMFuzzerRunDriver") private func runLibFuzzer(
  _ count: UnsafeMutablePointer<Int32>, _ arguments: UnsafeMutablePointer<ArgumentList>, _ handler: InputHandler
) -> Int32

/// Runs the target that `ATREST_FUZZ_TARGET` names, with libFuzzer's arguments. Without one, it lists them all.
@main enum Fuzzer {
  nonisolated(unsafe) private static var chosen: FuzzTarget?

  static func main() throws { exit(try run()) }

  private static func run() throws -> Int32 {
    // A worker has the stack that the product's readers have.
    try WorkerPool.run(jobs: 1) { _ in
      let targets = try FuzzTarget.formats() + FuzzTarget.inputs() + FuzzTarget.bundleConstants()
      guard let name = ProcessInfo.processInfo.environment["ATREST_FUZZ_TARGET"] else {
        for target in targets { print(([target.name] + target.corpus).joined(separator: "\t")) }
        return Int32(0)
      }
      chosen = targets.first { $0.name == name }
      guard chosen != nil else {
        print("There is no target '\(name)'.")
        return 2
      }
      var (count, arguments) = (CommandLine.argc, CommandLine.unsafeArgv)
      return runLibFuzzer(&count, &arguments) { start, count in
        // A copy, which is never null and has guard bytes on both sides.
        try? Array(UnsafeBufferPointer(start: start, count: count)).withBytes { try Fuzzer.chosen?.run($0) }
        return 0
      }
    }
  }
}
