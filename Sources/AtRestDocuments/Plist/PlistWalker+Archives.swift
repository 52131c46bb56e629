import AtRestSupport

/// Archived objects. Foundation's are known by their keys, not their class, so that subclasses read the same.
extension PlistWalker {
  mutating func walkTop(of archive: KeyedArchive, in envelope: Node) throws {
    let top = archive.top
    claim(envelope)
    if claim(top) {
      if top.count == 1, top.child(0).narrowText.equals("root") {
        try walk(top.value(at: 0))
      } else {
        for position in 0..<top.count {
          try walkEntry(top.child(position), top.value(at: position), position: position)
        }
      }
    }
    for position in 0..<envelope.count {
      let (key, value) = (envelope.child(position), envelope.value(at: position))
      let name = key.narrowText
      if name.equals("$objects") || name.equals("$top") || name.equals("$version") || name.equals("$archiver") {
        claim(key)
        if !value.isContainer { claim(value) }
      } else {
        try walkEntry(key, value, position: position)
      }
    }
  }

  mutating func walkObject(_ object: Node, in archive: KeyedArchive) throws {
    try sink.budget.spend(visited: 32 * object.count)
    let className = archive.classNameNode(of: object)
    guard let className, className.isWide else {
      return try walkProperties(of: object, in: archive, owner: className?.narrowText ?? .empty)
    }
    try sink.memory.withBuffer { owner in
      ForeignEncoding.utf16BigEndian.transcode(className.payload.upTo(256), into: owner)
      try walkProperties(of: object, in: archive, owner: owner.bytes)
    }
  }

  private mutating func walkProperties(of object: Node, in archive: KeyedArchive, owner: Bytes) throws {
    var collection = ArchivedCollection()
    for position in 0..<object.count {
      let (key, value) = (object.child(position), object.value(at: position))
      let name = key.narrowText
      if name.equals("$class") {
        // Marked here, to spare the search for unreferenced objects a look at it.
        if !owner.isEmpty, let description = archive.resolve(value) { claim(description) }
      } else if !name.starts(with: "NS") {
        try walkEntry(key, value, position: position, owner: owner, among: Members(keys: object, values: object))
      } else if Self.holdsWrappedValue(name) {
        try walk(value)
      } else if name.equals("NS.uuidbytes"), let uuid = value.data, uuid.count == 16 {
        try sink.decoded(as: .text) { Self.write(uuid: uuid, to: $0) }
      } else if !collection.take(value, named: name) {
        try walkEntry(key, value, position: position, owner: owner)
      }
    }
    try walk(collection, in: archive)
  }

  /// The keys under which strings, data, URLs and attributed strings keep what they are.
  private static func holdsWrappedValue(_ name: Bytes) -> Bool {
    name.equals("NS.string") || name.equals("NS.data") || name.equals("NS.bytes") || name.equals("NS.relative")
      || name.equals("NS.base") || name.equals("NSString")
  }

  private static func write(uuid: Bytes, to text: ByteBuffer) {
    let digits = Bytes("0123456789ABCDEF")
    for (position, byte) in uuid.enumerated() {
      if position % 2 == 0, (4...10).contains(position) { text.append(UInt8(ascii: "-")) }
      text.append(digits[Int(byte >> 4)])
      text.append(digits[Int(byte & 15)])
    }
  }

  private mutating func walk(_ collection: ArchivedCollection, in archive: KeyedArchive) throws {
    if let values = collection.values, claim(values) {
      let members = collection.keys.map { Members(keys: $0, values: values) }
      if members == nil { try walkAsWords(values) }
      for position in 0..<values.count {
        try walkMember(
          values.child(position), key: collection.keys?[position], position: position, among: members, in: archive)
      }
    }
    guard !collection.numberedValues.isEmpty else { return }
    for (number, value) in collection.numberedValues.sorted(by: { $0.key < $1.key }) {
      try walkMember(value, key: collection.numberedKeys[number], position: number, in: archive)
    }
  }

  private mutating func walkMember(
    _ value: Node, key: Node?, position: Int, among members: Members? = nil, in archive: KeyedArchive
  ) throws {
    guard var key = key.flatMap(archive.resolve) else { return try walkElement(value, position: position) }
    if key.count <= 2, let wrapped = key["NS.string"].flatMap(archive.resolve), wrapped.kind == .string {
      claim(key)
      key = wrapped
    }
    try walkEntry(key, value, position: position, among: members)
  }
}

/// The members of an archived array, set or dictionary: in two arrays, or each under a numbered key.
private struct ArchivedCollection {
  var keys: BinaryPlist.Node?
  var values: BinaryPlist.Node?
  var numberedKeys: [Int: BinaryPlist.Node] = [:]
  var numberedValues: [Int: BinaryPlist.Node] = [:]

  /// Returns whether the property is one of a collection.
  mutating func take(_ node: BinaryPlist.Node, named name: Bytes) -> Bool {
    if name.equals("NS.keys"), node.kind == .array, keys == nil {
      keys = node
    } else if name.equals("NS.objects"), node.kind == .array, values == nil {
      values = node
    } else if let number = Self.number(in: name, after: "NS.key"), numberedKeys[number] == nil {
      numberedKeys[number] = node
    } else if let number = Self.number(in: name, after: "NS.object"), numberedValues[number] == nil {
      numberedValues[number] = node
    } else {
      return false
    }
    return true
  }

  /// Ordered sets write `NS.object.3`, and counted sets `NS.object3`.
  private static func number(in name: Bytes, after prefix: StaticString) -> Int? {
    guard name.starts(with: prefix), name.count < 24 else { return nil }
    let rest = name.from(prefix.utf8CodeUnitCount)
    return Int(rest.from(rest[0] == "." ? 1 : 0).string).flatMap { $0 >= 0 ? $0 : nil }
  }
}
