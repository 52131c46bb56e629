import AtRestInput
import AtRestSupport

/// What objection's `ios keychain dump --json` writes: an array with an object for each item.
enum ObjectionKeychain: KeychainToolOutput {
  private static let tellingKeys = [
    "access_control", "accessible_attribute", "dataHex", "entitlement_group", "item_class",
  ]
  private static let keysWithoutValue = Set(
    tellingKeys + [
      "data", "create_date", "modification_date", "custom_icon", "invisible", "negative", "protected", "script_code",
    ])
  /// Each one may cost a pass over the rest of the text, which after so many is left to the raw search.
  private static let mostBrokenItems = 200
  private static let classes = [
    "kSecClassGenericPassword": "generic password", "kSecClassInternetPassword": "internet password",
    "kSecClassKey": "key", "kSecClassCertificate": "certificate", "kSecClassIdentity": "identity",
  ]

  static func start(in text: Bytes) -> Int? {
    var position = 0
    while let bracket = text.firstIndex(of: UInt8(ascii: "["), from: position) {
      position = text.skip(from: bracket + 1, while: \.isWhitespace)
      let indent = text.skipBack(from: bracket) { $0 == " " || $0 == "\t" }
      guard text[position] == "{", indent == 0 || text[indent - 1].isWhitespace else { continue }
      return hasTellingKeys(text.from(bracket)) ? bracket : nil
    }
    return nil
  }

  /// Stops at the second, so that many dumps in one file cost one pass.
  private static func hasTellingKeys(_ text: Bytes) -> Bool {
    var found: Set<String> = []
    var position = 0
    while found.count < 2, let quote = text.firstIndex(of: UInt8(ascii: "\""), from: position) {
      position = text.skip(from: quote + 1) { $0.isLetter || $0 == "_" }
      let key = text.slice(quote + 1, position).upTo(32).string
      if text[position] == "\"" && tellingKeys.contains(key) { found.insert(key) }
    }
    return found.count == 2
  }

  static func read(_ text: Bytes, from _: Int) -> KeychainDump {
    var dump = KeychainDump(items: [])
    var settings: Set<String> = []
    var rest = text
    var line = 1
    func pass(_ count: Int, isItem: Bool = false) {
      if !isItem { dump.otherText += rest.upTo(count).array }
      line += rest.upTo(count).occurrences(of: 0x0A)
      rest = rest.from(count)
    }
    // Several runs may have been appended to one file.
    while let start = Self.start(in: rest) {
      pass(start + 1)
      while true {
        pass(rest.skip(from: 0) { $0.isWhitespace || $0 == "," }, isItem: true)
        if rest[0] == "]" { break }
        do throws(BrokenItem) {
          let object = try JSONObjectBounds.object(startingAt: rest)
          dump.items.append(try item(object, settings: &settings))
          pass(object.count, isItem: true)
        } catch {
          dump.brokenItems.append(BrokenItem(line: line, cause: error.cause))
          let next = dump.brokenItems.count < mostBrokenItems ? JSONObjectBounds.startOfNextObject(in: rest) : nil
          pass(next ?? rest.count)
          if next == nil { break }
        }
      }
    }
    pass(rest.count)
    dump.otherText += settings.sorted().flatMap { "\n\($0)".utf8 }
    dump.isFromOneApp = true
    return dump
  }

  private static func members(of object: Bytes) throws(BrokenItem) -> [SavedJSON.Member] {
    guard let file = try? SavedText(object.array, name: "") else { throw BrokenItem(cause: "it is not UTF-8 text") }
    guard case .object(let members) = (try? SavedJSON.value(in: file))?.content else {
      throw BrokenItem(cause: "it is not valid JSON")
    }
    // After a broken item the next object may be any other output, which must not pass for the keychain's.
    guard members.contains(where: { tellingKeys.contains($0.key) }) else {
      throw BrokenItem(cause: "it has none of an item's attributes")
    }
    return members
  }

  /// What the item has besides its fields goes to `settings`.
  private static func item(_ object: Bytes, settings: inout Set<String>) throws(BrokenItem) -> KeychainItem {
    let members = try members(of: object)
    func attribute(_ key: String) -> String { members.first { $0.key == key }.map { text(of: $0.value) } ?? "" }

    var item = KeychainItem(itemClass: classes[attribute("item_class")] ?? "generic password")
    item.accessGroup = attribute("entitlement_group")
    item.accessibility = KeychainItem.Accessibility(spelled: attribute("accessible_attribute"))
    let control = attribute("access_control")
    item.accessControl = control.isEmpty || control == "None" ? nil : control

    guard let secret = attribute("dataHex").withBytes(\.decodedHexDigits) else {
      throw BrokenItem(cause: "its dataHex is not hexadecimal")
    }
    // `data` is the tool's own rendering of the secret, which loses whatever is not text.
    let shown = attribute("data")
    item.add("data", secret)
    if shown != "(Key data not displayed)", shown != attribute("dataHex"), !isRendering(shown, of: secret) {
      item.add("data", Array(shown.utf8))
    }
    for member in members {
      let text = text(of: member.value)
      // Only a repeated key has a value that was not read above.
      if ["data", "dataHex"].contains(member.key) && text == attribute(member.key) { continue }
      if !keysWithoutValue.contains(member.key) { item.add(member.key, Array(text.utf8)) }
      // The digits of a date would match a PIN.
      let isDate = member.key.hasSuffix("_date") && text.utf8.allSatisfy { $0.isDigit || "-: +".utf8.contains($0) }
      settings.insert(keysWithoutValue.contains(member.key) && !isDate ? "\(member.key) is \(text)" : member.key)
    }
    return item
  }

  /// Whether the secret has all the letters and digits of the text, in their order.
  private static func isRendering(_ text: String, of secret: [UInt8]) -> Bool {
    var rest = secret[...]
    return text.utf8.filter(\.isAlphanumeric).allSatisfy { byte in
      rest = rest.drop { $0 != byte }
      return rest.popFirst() != nil
    } && (text.isEmpty || !secret.isEmpty)
  }

  /// Smart decoding can turn a value into a number or a structure. `SavedJSON` has bounded the depth.
  private static func text(of value: SavedJSON) -> String {
    switch value.content {
    case .null: ""
    case .bool(let flag): String(flag)
    case .number(let text), .string(let text): text
    case .array(let elements): elements.map(text).joined(separator: "\n")
    case .object(let members): members.map { "\($0.key): \(text(of: $0.value))" }.joined(separator: "\n")
    }
  }
}
