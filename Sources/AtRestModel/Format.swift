/// A kind of content that a reader knows. Code outside its reader goes by its traits, never by its name.
package struct Format: Sendable, Hashable {
  package struct Traits: OptionSet, Sendable, Hashable {
    package let rawValue: UInt8

    package init(rawValue: UInt8) {
      self.rawValue = rawValue
    }

    /// Reading it line by line loses names, but no values.
    package static let text = Traits(rawValue: 1 << 0)
    /// It holds an app's records, whatever its file is called.
    package static let database = Traits(rawValue: 1 << 1)
    package static let cookieJar = Traits(rawValue: 1 << 2)
    /// Another program reads it, which is slow.
    package static let needsProgram = Traits(rawValue: 1 << 3)
    /// It keeps deleted data, and nothing here tells that from its live data.
    package static let hidesDeletion = Traits(rawValue: 1 << 4)
  }

  /// The format in a few words. Reports and listings have it, so it must not change.
  package let id: String
  package let traits: Traits

  package init(_ id: String, _ traits: Traits = []) {
    self.id = id
    self.traits = traits
  }
}
