import AtRestSupport

/// One step of the trail from a file to a value. It borrows its text, so it is cheap to push for every value.
package struct Step: Sendable {
  package enum Role: Sendable {
    /// A dictionary key, column, property or header, which detectors read as the value's name. Shown as `name`.
    case key
    /// A named part that is not the value's name: an archive member, "request body". Shown as `name`.
    case part
    /// An HTTP exchange. `name` is the method and URL.
    case url
    /// A position in an array. Shown as `[number]`.
    case index
    /// A place that changes between installs, such as "line" 3 or "old WAL frame" 14. Shown as `name number`.
    case position
    /// A compression or other wrapping. Shown as the format.
    case layer
    /// A text encoding or escape, which may come and go with the value itself. Shown as the format.
    case encoding

    /// Whether two trails that differ in such a step lead to different places.
    package var identifiesPlace: Bool { self != .index && self != .position && self != .encoding }
  }

  package static let noNumber = Int.min

  package var format: StaticString
  package var role: Role
  /// Whether `note` tells this place from its neighbours, as the key of a row in a key/value table does.
  package var noteIdentifiesPlace = false
  /// Whether `note` is what the app calls the value, where `name` is only "value" or the like.
  package var noteIsName = false
  /// For an encoding or a cipher: whether what it gives is still the value that the step before it names.
  package var keepsName = false
  package var name = Bytes.empty
  /// The table or class that a key belongs to. Shown as `owner.name`.
  package var owner = Bytes.empty
  /// Shown in brackets after the step, and as a rule left out of fingerprints: an entity, a primary key.
  package var note = Bytes.empty
  /// An index, a position, or the row of a key. Left out of fingerprints.
  package var number = noNumber
  /// For a cipher of single values, the number of the key that opened it.
  var keyNumber = noNumber

  package var isCipher: Bool { keyNumber != Self.noNumber }

  package static func key(
    _ format: StaticString, _ name: Bytes, owner: Bytes = .empty, row: Int = noNumber, note: Bytes = .empty
  ) -> Step {
    Step(format: format, role: .key, name: name, owner: owner, note: note, number: row)
  }

  /// The same step, saying whether its note tells its place from others.
  package func identifiedByNote(_ isIdentified: Bool) -> Step {
    var step = self
    step.noteIdentifiesPlace = isIdentified && !note.isEmpty
    step.noteIsName = step.noteIdentifiesPlace && (role == .part || RowKey.holdsValue(column: name))
    return step
  }

  package static func part(_ format: StaticString, _ name: Bytes, note: Bytes = .empty) -> Step {
    Step(format: format, role: .part, name: name, note: note)
  }

  package static func url(_ format: StaticString, _ methodAndURL: Bytes) -> Step {
    Step(format: format, role: .url, name: methodAndURL)
  }

  package static func index(_ format: StaticString, _ index: Int) -> Step {
    Step(format: format, role: .index, number: index)
  }

  package static func position(
    _ format: StaticString, _ name: StaticString, _ number: Int = noNumber, note: Bytes = .empty
  ) -> Step {
    Step(format: format, role: .position, name: Bytes(name), note: note, number: number)
  }

  package static func layer(_ format: StaticString) -> Step { Step(format: format, role: .layer) }

  /// A cipher of single values.
  static func opened(_ cipher: StaticString, byKey number: Int) -> Step {
    Step(format: cipher, role: .layer, keepsName: true, keyNumber: number)
  }

  package static func encoding(_ format: StaticString, note: Bytes = .empty) -> Step {
    Step(format: format, role: .encoding, note: note)
  }

  /// An encoding that only spells the whole value in another way.
  package static func spelling(_ format: StaticString) -> Step {
    Step(format: format, role: .encoding, keepsName: true)
  }
}

/// A step that owns its text, made only when there is something to report.
package struct OwnedStep: Hashable, Sendable {
  package var format: String
  package var role: Step.Role
  package var name: String
  package var owner = ""
  package var note = ""
  package var noteIdentifiesPlace = false
  package var number: Int?
  package private(set) var keyNumber: Int?

  package init(format: String, role: Step.Role, name: String = "", note: String = "", number: Int? = nil) {
    self.format = format
    self.role = role
    self.name = name
    self.note = note
    self.number = number
  }

  package init(_ step: Step) {
    self.init(
      format: step.format.description, role: step.role, name: step.name.string, note: step.note.string,
      number: step.number == Step.noNumber ? nil : step.number)
    owner = step.owner.string
    if step.isCipher { keyNumber = step.keyNumber }
    noteIdentifiesPlace = step.noteIdentifiesPlace
  }

  /// The step in words.
  package var text: String {
    let summary = [role == .key ? number.map { "row \($0)" } : nil, note.isEmpty ? nil : note].compactMap { $0 }
    let subject =
      switch role {
      case .key, .part, .url: owner.isEmpty ? name : "\(owner).\(name)"
      case .index: "[\(number ?? 0)]"
      case .position: number.map { "\(name) \($0)" } ?? name
      case .layer, .encoding: format
      }
    return summary.isEmpty ? subject : "\(subject) (\(summary.joined(separator: ", ")))"
  }
}

extension [OwnedStep] {
  /// What is left of it without the steps that differ between the values of one place.
  package var place: [OwnedStep] {
    filter(\.role.identifiesPlace).map { step in
      var bare = OwnedStep(format: step.format, role: step.role, name: step.name)
      bare.owner = step.owner
      if step.noteIdentifiesPlace { bare.note = step.note }
      return bare
    }
  }

  /// The trail in words.
  package var location: String {
    reduce(into: "") { text, step in
      text += text.isEmpty || step.role == .index ? step.text : " › \(step.text)"
    }
  }
}
