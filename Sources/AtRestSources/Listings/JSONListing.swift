import AtRestInput
import AtRestModel
import AtRestSupport

/// Our own listing: a JSON object for each file, as `Scripts/list-container.js` prints them.
struct JSONListing {
  private static let example = #"{"path": "Documents/a.db", "protection": "complete", "excludedFromBackup": false}"#
  private static let keys = [#""path""#, #""protection""#, #""excludedFromBackup""#]

  private let text: SavedText

  static func records(in text: SavedText) throws -> [DeviceListing.Record] {
    let listing = JSONListing(text: text)
    let objects = try text.lines.flatMap(listing.objects)
    guard !objects.isEmpty else {
      throw AuditError(
        "\(text.name): no listing is in this file. Give lines such as \(example), or a capture of objection's ls.")
    }
    let records = try objects.compactMap(listing.record)
    guard !records.isEmpty else {
      throw AuditError("\(text.name): no path is in a data container. Write paths from the container's root.")
    }
    return records
  }

  /// None for a line that Frida's console printed.
  private func objects(on line: SavedText.Line) throws -> [SavedJSON] {
    var record = line
    record.text = line.text.withBytes { Self.withoutPrompt($0.trimmed).string }
    let isComment = record.text.hasPrefix("#") || record.text.hasPrefix("//")
    guard !isComment, record.text.hasPrefix("{") || Self.keys.contains(where: record.text.contains) else { return [] }
    guard ["{}", "[]"].contains("\(record.text.prefix(1))\(record.text.suffix(1))") else {
      throw text.error(
        line: line.number,
        "a record is cut short, or has more on its line. Put each on one line, from { to }, with no comma after it.")
    }
    let value = try SavedJSON.value(on: [record], of: text)
    return if case .array(let elements) = value.content { elements } else { [value] }
  }

  /// Output can follow a prompt, such as `[iPhone::App ]-> `, on its line.
  private static func withoutPrompt(_ line: Bytes) -> Bytes {
    guard line[0] == "[", line[1] != "{", let arrow = line.firstIndex(of: Bytes("]->")) else { return line }
    return line.from(arrow + 3).trimmed
  }

  /// Nil for a file outside the data containers.
  private func record(_ object: SavedJSON) throws -> DeviceListing.Record? {
    guard case .object(let members) = object.content else {
      throw text.error(line: object.line, "a record is not an object. Write it as \(Self.example).")
    }
    let fields = Dictionary(members.map { ($0.key, $0.value) }) { _, last in last }
    guard let path = try string("path", in: fields) else {
      throw text.error(line: object.line, #"a record has no "path". Write it as \#(Self.example)."#)
    }
    guard fields["protection"] != nil || fields["excludedFromBackup"] != nil || fields["directory"] != nil else {
      throw text.error(line: object.line, #"a record has neither "protection" nor "excludedFromBackup". Add one."#)
    }
    let isExcluded = try truth("excludedFromBackup", in: fields)
    let facts = FileFacts(
      protection: try fields["protection"].flatMap(protection), flags: isExcluded == true ? [.excluded] : [],
      showsFlags: isExcluded != nil)
    guard let place = DevicePath(listed: path) else { return nil }
    return DeviceListing.Record(
      path: place.inner, containerID: try string("container", in: fields).flatMap { $0.isEmpty ? nil : $0 },
      containerKind: place.kind, containerFolder: place.containerFolder,
      isFolder: try truth("directory", in: fields) ?? (place.inner.isEmpty || path.hasSuffix("/")), facts: facts)
  }

  private func protection(_ value: SavedJSON) throws -> ProtectionClass? {
    switch value.content {
    case .null: return nil
    case .string(let word), .number(let word): if let listed = ProtectionClass(listed: word) { return listed.ifKnown }
    default: break
    }
    let names = ProtectionClass.allCases.map(\.rawValue).joined(separator: ", ")
    throw text.error(
      line: value.line, #""protection" is not a protection class. Use \#(names), or a number from 1 to 4."#)
  }

  private func string(_ key: String, in fields: [String: SavedJSON]) throws -> String? {
    guard let value = fields[key], value.content != .null else { return nil }
    guard case .string(let string) = value.content else {
      throw text.error(line: value.line, #""\#(key)" is not text. Put it in double quotes."#)
    }
    return string
  }

  private func truth(_ key: String, in fields: [String: SavedJSON]) throws -> Bool? {
    guard let value = fields[key] else { return nil }
    switch value.content {
    case .null, .string("unknown"): return nil
    case .bool(true), .number("1"), .string("true"): return true
    case .bool(false), .number("0"), .string("false"): return false
    default: throw text.error(line: value.line, #""\#(key)" is neither true nor false. Write true, false or null."#)
    }
  }
}
