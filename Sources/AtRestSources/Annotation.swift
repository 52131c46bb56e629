/// Bytes that belong to a file or folder without being its content. They are searched like the rest.
package struct Annotation: Sendable {
  package let name: String
  package let value: [UInt8]

  static func attribute(_ name: String, _ value: [UInt8]) -> Annotation {
    Annotation(name: "extended attribute \(name)", value: value)
  }

  static func linkTarget(_ target: [UInt8]) -> Annotation { Annotation(name: "link target", value: target) }
  static func zipComment(_ comment: [UInt8]) -> Annotation { Annotation(name: "zip comment", value: comment) }
}
