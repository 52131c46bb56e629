/// What a jar or a header says of one cookie. It borrows its text.
package struct Cookie: Sendable {
  package var name: Bytes
  /// Empty where the jar does not say.
  package var domain = Bytes.empty
  /// Nil where the flags are not kept, as in a request.
  package var isHTTPOnly: Bool?
  /// Nil where it is not read.
  package var isSecure: Bool?
  /// In seconds from when it was set.
  package var lifetime: Double?
  /// In seconds since 1970.
  package var expiry: Double?

  package init(name: Bytes) {
    self.name = name
  }
}
