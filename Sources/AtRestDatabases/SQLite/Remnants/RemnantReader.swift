import AtRestReading
import AtRestSupport

/// Hands over the records in remnants, and then the bytes that no record covers.
final class RemnantReader {
  private typealias Place = RemnantPlace

  private let context: SQLiteContext
  private let image: SQLiteImage
  private let sink: ValueSink
  private let records: RemnantRecords
  /// Whether an index page that has lost its tree could hold rows, and not just copies of them.
  private let mayHaveKeyedRows: Bool
  private let localStorage: LocalStorageRemnants?
  private let barrenSpace = BarrenRemnants()

  init(context: SQLiteContext, sink: ValueSink) {
    self.context = context
    self.sink = sink
    image = context.layout.image
    localStorage = LocalStorageRemnants(context)
    records = RemnantRecords(context: context, localStorage: localStorage, sink: sink)
    let tables = context.layout.tables
    mayHaveKeyedRows = !tables[0].tree.isSound || tables.contains { !$0.table.hasRowIDs && !$0.tree.isSound }
  }

  func read(_ remnants: [Remnant]) throws {
    // Overflow pages wait until it is known which of them belong to a record.
    var waiting: [Remnant] = []
    for remnant in remnants {
      try enter(remnant) { place in
        if case .freeSpace = remnant.kind { return try readFreeSpace(ofLivePage: place) }
        guard try isWorthReading(place) else { return }
        if startsLikeOverflowPage(place) { waiting.append(remnant) } else { try readPage(place) }
      }
    }
    for remnant in waiting {
      try enter(remnant) { place in
        var place = place
        place.owner = place.owner ?? localStorage?.owner(hasRowIDs: true)
        let rest = min(records.usedOverflow[remnant.location] ?? 0, place.bytes.count)..<place.bytes.count
        // A trunk of the free list starts with a count where an overflow page has data, and may once have had cells.
        guard place.bytes.uint32(at: 4) <= place.bytes.count / 4 else { return try readUnstructured(rest, of: place) }
        try visit(rest, of: place) { try carve(rest, of: place) }
      }
    }
  }

  private func enter(_ remnant: Remnant, _ body: (Place) throws -> Void) throws {
    func read() throws {
      try sink.memory.withBuffer { buffer in
        let count: Int? = if case .journalScrap(let count) = remnant.kind { count } else { nil }
        let bytes = try image.bytes(at: remnant.location, count: count, using: buffer)
        guard !bytes.isAllZeros else { return }
        try (image.files.names[remnant.location.file] ?? "").withBytes { file in
          try body(Place(remnant: remnant, bytes: bytes, file: file, owner: context.layout.owner(ofPage: remnant.page)))
        }
      }
    }
    try sink.at(remnant.step) {
      try sink.tolerating { remnant.isDeleted ? try sink.within(.deleted, read) : try read() }
    }
  }

  private func isWorthReading(_ place: Place) throws -> Bool {
    let remnant = place.remnant
    switch remnant.kind {
    case .lostPage:
      if let owner = place.owner { return !owner.table.isIndex }
      // The overflow pages of live rows start with a zero, and have been read with those rows.
      guard let page = BTreePage(place.bytes, number: remnant.page, geometry: image.geometry) else {
        return place.bytes[0] != 0
      }
      return page.hasRowIDs || mayHaveKeyedRows
    case .frame, .replacedPage, .journalPage:
      // A checkpoint leaves copies of current pages behind.
      guard remnant.isDeleted, image.has(page: remnant.page) else { return true }
      return try sink.memory.withBuffer {
        try image.bytes(at: image.location(ofPage: remnant.page), using: $0) != place.bytes
      }
    case .journalScrap, .freePage, .freeSpace:
      return true
    }
  }

  /// Such a page starts with a page number, where a b-tree page has its type.
  private func startsLikeOverflowPage(_ place: Place) -> Bool {
    switch place.remnant.kind {
    case .lostPage, .journalScrap: false
    default: place.bytes[0] == 0
    }
  }

  // MARK: Pages

  private func readFreeSpace(ofLivePage place: Place) throws {
    guard let page = BTreePage(place.bytes, number: place.remnant.page, geometry: image.geometry) else { return }
    try readFreeSpace(of: page, in: place)
  }

  private func readPage(_ place: Place) throws {
    var place = place
    let whole = 0..<place.bytes.count
    let page = BTreePage(place.bytes, number: place.remnant.page, geometry: image.geometry)
    if let page, page.hasRowIDs != place.owner?.table.hasRowIDs { place.owner = nil }
    place.owner = place.owner ?? localStorage?.owner(hasRowIDs: page?.hasRowIDs ?? true)
    try visit(whole, of: place) {
      guard let page, page.isConsistent else { return try carve(whole, of: place) }
      let sieve = sink.sieve(overPage: place.value(whole, isSearched: true))
      var isOwnersPage = page.cellCount == 0 || !page.holdsRecords
      for index in 0..<(page.holdsRecords ? page.cellCount : 0) {
        if let cell = page.cell(index), try records.read(cell, in: place, by: sieve) { isOwnersPage = true }
      }
      if !isOwnersPage { place.owner = nil }
      try readFreeSpace(of: page, in: place)
    }
  }

  private func readFreeSpace(of page: BTreePage, in place: Place) throws {
    // Unallocated space may date from the page's previous owner, but a free block cannot.
    try sink.within(.deleted) {
      try visit(page.unallocated, of: place) { try carve(page.unallocated, of: place) }
      try page.forEachFreeBlock { block in
        try visit(block, of: place) { try carve(block, of: place, isOwnersBlock: true) }
      }
    }
  }

  private func visit(_ range: Range<Int>, of place: Place, contents: () throws -> Void) throws {
    let value = place.value(range, isSearched: image.files.areSearched)
    if !value.bytes.isAllZeros { try sink.visit(value, contents: contents) }
  }

  private func carve(_ range: Range<Int>, of place: Place, isOwnersBlock: Bool = false) throws {
    var place = place
    place.isCarved = true
    let setting = place.setting(Int64(range.lowerBound), isOwnersBlock ? 1 : 0)
    let space = place.value(range, isSearched: true)
    let sieve = sink.sieve(overPage: space)
    _ = try barrenSpace.read(space.bytes, in: setting, on: sieve, with: sink) {
      let before = records.cellsWithOverflow
      try carveAnew(range, of: place, isOwnersBlock: isOwnersBlock, by: sieve)
      return (true, isFinal: records.cellsWithOverflow == before)
    }
  }

  private func carveAnew(_ range: Range<Int>, of place: Place, isOwnersBlock: Bool, by sieve: Sieve?) throws {
    func readUncovered(_ range: Range<Int>) throws {
      guard isOwnersBlock, localStorage?.site == nil, let owner = place.owner else {
        return try readUnstructured(range, of: place)
      }
      try sink.at(.part("sqlite", owner.table.nameBytes)) { try readUnstructured(range, of: place) }
    }
    var carver = CellCarver(place.bytes, range: range, owner: place.owner, geometry: image.geometry)
    carver.endsCellsAtLaterOnes = localStorage != nil
    var covered = range.lowerBound
    while let (start, cell) = try carver.next(with: sink) {
      // A record that fits no table may be a coincidence, so it must not cut a compressed stream in two.
      guard try records.read(cell, in: place, by: sieve) else { continue }
      try readUncovered(covered..<start)
      covered = min(cell.end, range.upperBound)
    }
    try readUncovered(covered..<range.upperBound)
  }

  private func readUnstructured(_ range: Range<Int>, of place: Place) throws {
    let start = place.bytes.upTo(range.upperBound).skipZeros(from: range.lowerBound)
    // The link that starts a free block is all that fits in four bytes.
    guard range.upperBound - start > 4 else { return }
    let value = place.value(start..<range.upperBound, isSearched: image.files.areSearched)
    try sink.at(webKitPart: localStorage?.site) {
      try sink.visit(salvaging: value, isText: false)
    }
  }
}
