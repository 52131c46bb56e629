import AtRestFindings
import AtRestReading
import AtRestSupport

/// Gathers the values that may be verifiers, each with the short values of its row, dictionary or object.
final class VerifierGatherer: ValueVisitor {
  /// The values that have one parent in the trail.
  private struct OpenRecord {
    let depth: Int
    let id: Int
    /// Nil unless the record ends with a row of a table.
    var row: Int?
    var values = Record()
    var suspects: [SuspectedVerifier] = []

    func takesValue(of other: OpenRecord) -> Bool {
      let isSame = depth == other.depth && id == other.id && (row == nil || other.row == nil || row == other.row)
      return isSame && values.fields.count + suspects.count < VerifierGatherer.mostFields
    }
  }

  /// A longer record is taken in pieces.
  private static let mostFields = 4096
  private static let longestSalt = 128
  private static let longestText = 8192
  /// Of one name, where neither that name nor a salt's suggests a verifier. Most are hashes of content.
  private static let mostUnlikely = 1024

  let wantsNumbers = true
  let wantsLeaves = false
  let isOpenValueClean = true
  let longestMatch = 0

  private(set) var suspects: [SuspectedVerifier] = []
  /// The values that are named as salts, and as counts of rounds, wherever they are.
  private(set) var named = Record()
  /// The sources in which a likely verifier was passed over for lack of room.
  private(set) var overflowing: Set<Int> = []

  private let mostLikely: Int
  private var unlikelyLeft: Int
  private var source = 0
  private var nameOfSource = ""
  private var position = 0
  private var records: [OpenRecord] = []
  private var files: [Value] = []
  private var names: [String: (isTelling: Bool, count: Int)] = [:]

  init(effort: Int) {
    mostLikely = 50_000 * effort
    unlikelyLeft = 8 * Self.mostUnlikely * effort
  }

  /// `name` is for a value that has no other. Keychain items are not finished one by one, which makes them one record.
  func start(source: Int, name: String) {
    self.source = source
    nameOfSource = name
  }

  func finishRecords() {
    while let record = records.popLast() { finish(record) }
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    let isFile = !value.origin.file.isEmpty
    if isFile { files.append(value) }
    if [.text, .bytes, .number, .id].contains(value.kind), (1...Self.longestText).contains(value.bytes.count) {
      if let name = cursor.nameOfValue {
        add(value, named: name, at: cursor)
      } else {
        (cursor.trail.last?.role == .position ? "" : nameOfSource).withBytes { add(value, named: $0, at: cursor) }
      }
    }
    return isFile ? files.count - 1 : nil
  }

  func close(at cursor: Cursor) { files.removeLast() }

  func leaf(_ value: Value, at cursor: Cursor) {}

  private func add(_ value: Value, named name: Bytes, at cursor: Cursor) {
    let isText = value.kind != .bytes || value.bytes.allSatisfy { $0.isPrintable || $0.isWhitespace }
    // The text that these bytes come from has been taken for them.
    if !isText, let last = cursor.trail.last, Bytes(last.format).isOne(of: ["hex", "base64"]) { return }
    var bytes = isText ? value.bytes.unwrapped : value.bytes
    var name = name
    let strings = isText ? PBKDF2String.all(in: bytes) : []
    guard bytes.count <= StoredDigest.longestValue || !strings.isEmpty else { return }
    var readings = strings.isEmpty ? StoredDigest.readings(of: bytes, isText: isText) : []
    if isText, readings.isEmpty, name.isEmpty, let assignment = bytes.assignment {
      name = assignment.name
      bytes = assignment.value
      if strings.isEmpty { readings = StoredDigest.readings(of: bytes, isText: true) }
    }

    position += 1
    enterRecord(at: cursor.trail)
    for string in strings { suspect([StoredDigest(string)], text: string.text, in: value, named: name, at: cursor) }
    let field = RecordField(bytes.upTo(Self.longestSalt), name: name, position: position)
    // A salt may have a digest's length, and `saltedHash` names no salt.
    if !readings.isEmpty && !name.endsIgnoringCase(with: "salt") {
      suspect(readings, text: isText ? bytes.string : Hex.encode(bytes), in: value, named: name, at: cursor)
    }
    guard (1...Self.longestSalt).contains(bytes.count) else { return }
    records[records.count - 1].values.add(field)
    if field.role != .unknown && named.fields.count < mostLikely { named.add(field) }
  }

  private func suspect(_ readings: [StoredDigest], text: String, in value: Value, named name: Bytes, at cursor: Cursor)
  {
    let trail = cursor.trail.map(OwnedStep.init)
    let holder = trail.dropLast().last { $0.role == .key }?.name ?? trail.last?.owner ?? ""
    let place = "\(holder) \(name.string)"
    let known = names[place] ?? (SuspectedVerifier.isTelling(place), 0)
    if names.count < mostLikely || known.count > 0 { names[place] = (known.isTelling, known.count + 1) }
    let storedIn = files.last.flatMap { file in
      file.bytes.offset(of: value.bytes).map {
        Finding.StoredIn(file: file.origin.file.string, offset: file.origin.offset + $0)
      }
    }
    records[records.count - 1].suspects.append(
      SuspectedVerifier(
        source: source, readings: readings, text: text, trail: trail, storedIn: storedIn, isDeleted: cursor.isDeleted,
        position: position, isTelling: known.isTelling, ordinal: known.count))
  }

  private func enterRecord(at trail: Trail) {
    let depth = trail.lastIndex { $0.role != .encoding && $0.role != .layer } ?? 0
    var hasher = Hasher()
    for step in trail.prefix(depth) {
      hasher.combine(step.name)
      hasher.combine(step.number)
      hasher.combine(step.note)
    }
    var row: Int?
    if depth < trail.count, case let cell = trail[depth], !cell.owner.isEmpty {
      hasher.combine(cell.owner)
      // The rows of a key/value table are the entries of one dictionary.
      if !cell.noteIdentifiesPlace { row = cell.number }
    }
    let record = OpenRecord(depth: depth, id: hasher.finalize(), row: row)
    while let open = records.last, open.depth >= depth, !open.takesValue(of: record) { finish(records.removeLast()) }
    if records.last?.depth != depth {
      records.append(record)
    } else if record.row == nil {
      records[records.count - 1].row = nil
    }
  }

  private func finish(_ record: OpenRecord) {
    guard !record.suspects.isEmpty else { return }
    let hasSalt = !record.values.salts.isEmpty
    for var suspect in record.suspects {
      if hasSalt || suspect.isTelling || suspect.isStated {
        guard suspects.count < mostLikely else {
          if hasSalt || suspect.isStated { overflowing.insert(suspect.source) }
          continue
        }
      } else {
        guard suspect.ordinal < Self.mostUnlikely, unlikelyLeft > 0 else { continue }
        unlikelyLeft -= 1
      }
      suspect.record = record.values
      suspects.append(suspect)
    }
  }
}

extension Bytes {
  /// The two sides of a line such as `salt = …` or `salt: …`.
  fileprivate var assignment: (name: Bytes, value: Bytes)? {
    let sign = skip(from: 0) { $0 != "=" && $0 != ":" }
    let value = from(sign + 1).unwrapped
    guard value.count >= 2, let name = nameAssigned(before: sign + 1) else { return nil }
    return (name, value)
  }
}
