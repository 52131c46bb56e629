import AtRestSupport

/// Decides whether a row's key names a place, as a setting's name does, or only tells one record from the next.
package enum RowKey {
  /// A longer key is left out of locations. Cutting it could leave part of a secret unmasked.
  package static let longest = 256

  private static let keyNames: Set = ["k", "name", "setting", "pref", "preference", "property", "option", "attribute"]
  private static let valueNames: Set = ["v", "val"]
  /// Tables of records have such columns too, so it takes a plainer key beside them.
  private static let contentNames: Set = ["data", "blob", "json", "content", "object", "payload", "body", "text"]
  private static let valueEndings: [StaticString] = [
    "value", "val", "string", "data", "blob", "json", "content", "object", "payload", "body", "text",
  ]

  /// The index of the key among the columns of a key/value table, or nil for any other table.
  package static func column(among columns: [String]) -> Int? {
    let names = columns.map { $0.lowercased().filter { $0 != "_" } }
    let isPair = names.count(where: { $0 != "id" }) == 2
    let hasValue = names.contains { $0.hasSuffix("value") || valueNames.contains($0) }
    let hasContent = names.contains(where: contentNames.contains)
    if let key = names.firstIndex(of: "key"), hasValue || hasContent || isPair { return key }
    guard hasValue || (hasContent && isPair) else { return nil }
    let key = names.firstIndex { $0.hasSuffix("key") } ?? names.firstIndex(where: keyNames.contains)
    guard key == nil, hasValue, isPair else { return key }
    return names.firstIndex { !$0.hasSuffix("id") && !$0.hasSuffix("value") && !valueNames.contains($0) }
  }

  /// Whether a column of a key/value table is the one that the row's key names, and not its date or type.
  static func holdsValue(column: Bytes) -> Bool {
    column.count <= 2 && column.endsIgnoringCase(with: "v") || valueEndings.contains(where: column.endsIgnoringCase)
  }

  /// For stores that keep settings and records alike under keys. A programmer's name has no digits; most ids have.
  package static func isName(_ key: Bytes) -> Bool {
    (1...longest).contains(key.count) && key.contains(where: \.isLetter) && !key.contains(where: \.isDigit)
  }
}
