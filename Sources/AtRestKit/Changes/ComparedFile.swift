import AtRestModel
import AtRestReading
import AtRestSources

/// One copy's version of a store, or of an app's keychain items, which can be read again and again.
final class ComparedFile {
  enum Content {
    case store(Store)
    case keychain([KeychainItem], isComplete: Bool)
  }

  /// For messages.
  let name: String
  private(set) var problems: [ReadProblem] = []
  private var format: Format?
  /// Whether nothing decodes it, although some text may lie in it.
  private(set) var isOpaque = false
  private(set) var hashOfTexts = 0
  private let content: Content
  private let context: ReadContext
  private let findKeys: (StoreSummary) -> StoreKeys
  private var keys = StoreKeys()
  private var isKeySettled = false

  init(
    _ content: Content, named name: String, context: ReadContext,
    findKeys: @escaping (StoreSummary) -> StoreKeys = { _ in StoreKeys() }
  ) {
    self.content = content
    self.name = name
    self.context = context
    self.findKeys = findKeys
  }

  /// Whether its values are all that it holds. The text in a picture is not.
  var isDecoded: Bool { format.map { $0.traits.isDisjoint(with: [.needsProgram, .hidesDeletion]) } ?? false }

  /// Runs `pass`, which reads this file, and once more if it turned out to be encrypted with a key that is at hand.
  func unlocking<Outcome>(_ pass: () -> Outcome) -> Outcome {
    let isFirst = !isKeySettled
    let outcome = pass()
    return isFirst && !keys.isEmpty ? pass() : outcome
  }

  /// Hands over its live and deleted values, the same ones in the same order on each call with the same key.
  func read(_ receive: @escaping (Leaf) -> Void) {
    func picker(leading: [OwnedStep]) -> LeafPicker {
      LeafPicker(leading: leading) { leaf in
        if leaf.isWholeFile { self.isOpaque = true } else if !leaf.isBookkeeping { receive(leaf) }
      }
    }
    isOpaque = false
    switch content {
    case .keychain(let items, _):
      problems = items.filter { !$0.isDeleted }.flatMap {
        StoreWalker(context: context, visitor: picker(leading: [$0.step])).walk($0.withProtection)
      }
    case .store(let store):
      let texts = TextHasher(before: picker(leading: context.registry.leadingSteps(for: store)))
      let walker = StoreWalker(context: context, visitor: texts)
      problems = walker.walk(store, keys: keys)
      hashOfTexts = texts.hash
      format = walker.summary.format
      if !isKeySettled { keys = findKeys(walker.summary) }
    }
    isKeySettled = true
  }

  /// Whether a value at this place could be here without having been read.
  func mayHide(_ trail: [OwnedStep]) -> Bool {
    if case .keychain(_, isComplete: false) = content { return true }
    return problems.contains { problem in
      if problem.error.reason == .unsupported && !problem.trail.isEmpty { return false }
      let isInOneValue = problem.trail.contains { $0.role == .key || $0.role == .url }
      guard isInOneValue && !problem.error.reason.failsRun else { return true }
      return trail.starts(with: problem.trail) { $0.name == $1.name && $0.owner == $1.owner }
    }
  }
}

extension Leaf {
  fileprivate var isWholeFile: Bool { !value.isText && trail.allSatisfy { $0.format == "sidecar" } }
  /// Of SQLite's record of its tables, all but their definitions.
  fileprivate var isBookkeeping: Bool { trail.contains { $0.owner == "sqlite_master" && $0.name != "sql" } }
  var isSchema: Bool { trail.contains { $0.owner == "sqlite_master" } }
}

extension KeychainItem {
  fileprivate var withProtection: KeychainItem {
    var item = self
    if let accessibility { item.fields.append(("accessibility", Array(accessibility.rawValue.utf8))) }
    if let accessControl { item.fields.append(("access control", Array(accessControl.utf8))) }
    return item
  }
}
