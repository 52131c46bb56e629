import AtRestReading
import AtRestSupport

/// An optional program on the PATH that turns its standard input into text.
struct Program: Sendable {
  static let tesseract = Program(name: "tesseract", debianPackage: "tesseract-ocr", homebrewFormula: "tesseract")
  static let pdftotext = Program(name: "pdftotext", debianPackage: "poppler-utils", homebrewFormula: "poppler")

  /// What a run costs a store's budget, and what one that had to be stopped costs on top.
  /// Together they bound the time that an archive full of small hostile files can take.
  private static let costOfRun = 256 << 10
  private static let costOfOverrun = 128 << 20

  var name: String
  var debianPackage: String
  var homebrewFormula: String
  var processorSeconds = 60
  var mostOutput = 32 << 20

  private var package: String {
    #if os(macOS)
      homebrewFormula
    #else
      debianPackage
    #endif
  }

  /// Runs the program at the expense of the store being read, and returns its exit status and output.
  func run(_ arguments: [String], input: Bytes, for sink: ValueSink) throws -> (status: Int, output: ByteBuffer) {
    try sink.budget.spend(visited: Self.costOfRun)
    do {
      let result = try run(arguments, input: input)
      try sink.budget.spend(decoded: result.output.count)
      return result
    } catch let error as ReadError where error.reason == .limit {
      try sink.budget.spend(visited: Self.costOfOverrun)
      throw error
    }
  }

  func run(_ arguments: [String], input: Bytes) throws -> (status: Int, output: ByteBuffer) {
    // posix_spawn cannot set limits, so a shell does. A core dump would put the input on disk.
    // macOS may refuse the limit on memory. The shell then carries on, and the other limits still hold.
    let script = "ulimit -c 0; ulimit -t \(processorSeconds); ulimit -v \(4 << 20); exec \"$@\""
    let output = ByteBuffer()
    let command = ["/bin/sh", "-c", script, "sh", name] + arguments
    switch try Subprocess.run(command, input: input, output: output, mostOutput: mostOutput) {
    case .exited(126), .exited(127):
      throw ReadError(.unsupported, "its text was not read, since \(name) is missing (install \(package))")
    case .exited(let status):
      return (status, output)
    case .wroteTooMuch:
      throw ReadError(.limit, "\(name) was stopped after \(mostOutput) bytes of text")
    case .killed:
      throw ReadError(.limit, "\(name) was stopped; it may use \(processorSeconds) s of processor time")
    case .crashed:
      throw ReadError.damaged("\(name) crashed on it")
    }
  }
}
