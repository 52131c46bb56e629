/// Why some bytes could not be decoded. The description never quotes them.
package struct CodecError: Error, Hashable, Sendable, CustomStringConvertible {
  package enum Reason: Sendable {
    case damaged
    case unsupported
    case limit
  }

  package let reason: Reason
  package let description: String

  init(_ reason: Reason, _ description: String) {
    self.reason = reason
    self.description = description
  }

  static func damaged(_ description: String) -> CodecError { CodecError(.damaged, description) }

  static var cutShort: CodecError { .damaged("it is cut short") }

  static func undecodablePixels(_ cause: String) -> CodecError { .damaged("its pixels cannot be decoded (\(cause))") }
}
