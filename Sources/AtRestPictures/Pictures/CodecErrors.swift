import AtRestCodecs
import AtRestReading

/// Runs a codec, and throws its error as a `ReadError`, which is the only kind that becomes a gap with its own reason.
func withReadErrors<Result>(_ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch let error as CodecError {
    switch error.reason {
    case .damaged: throw ReadError(.damaged, error.description)
    case .unsupported: throw ReadError(.unsupported, error.description)
    case .limit: throw ReadError(.limit, error.description)
    }
  }
}
