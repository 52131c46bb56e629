import AtRestReading
import AtRestSupport

/// Hands over the cells of remnants as records, with as much of their overflow as survives.
final class RemnantRecords {
  /// Tells one record's overflow chain from another's that reused its first page.
  private struct Chain: Hashable {
    let start: PageLocation
    let payloadSize: Int
  }

  /// How many bytes of each overflow page were handed over as part of a record.
  private(set) var usedOverflow: [PageLocation: Int] = [:]
  private(set) var cellsWithOverflow = 0

  private let context: SQLiteContext
  private let image: SQLiteImage
  private let sink: ValueSink
  private let loader: RecordLoader
  private let localStorage: LocalStorageRemnants?
  private let barrenCells = BarrenRemnants()
  private var rowReaders: [ObjectIdentifier: SQLiteRowReader] = [:]
  /// A log holds many versions of a page, whose cells all lead to the same overflow pages.
  private var followedChains: Set<Chain> = []

  init(context: SQLiteContext, localStorage: LocalStorageRemnants?, sink: ValueSink) {
    self.context = context
    self.localStorage = localStorage
    self.sink = sink
    image = context.layout.image
    loader = RecordLoader(image: image, sink: sink)
  }

  /// Returns whether the record fits a table.
  func read(_ cell: Cell, in place: RemnantPlace, by sieve: Sieve?) throws -> Bool {
    var cell = cell
    if cell.overflowPage != 0 {
      cellsWithOverflow += 1
      let start = locateOverflow(cell.overflowPage, for: place.remnant)
      let isNew = start.map { followedChains.insert(Chain(start: $0, payloadSize: cell.payloadSize)).inserted }
      if isNew != true { cell.overflowPage = 0 }
    }
    guard cell.overflowPage == 0, cell.rebuiltHeader == nil else {
      return try handOver(cell, in: place, by: sieve)
    }
    return try barrenCells.read(cell.local, in: place.setting(cell.rowID, cell.payloadSize), on: sieve, with: sink) {
      (try handOver(cell, in: place, by: sieve), isFinal: true)
    }
  }

  private func handOver(_ cell: Cell, in place: RemnantPlace, by sieve: Sieve?) throws -> Bool {
    func findOverflow(_ page: Int, byteCount: Int) -> PageLocation? {
      guard let location = locateOverflow(page, for: place.remnant) else { return nil }
      usedOverflow[location] = max(usedOverflow[location] ?? 0, 4 + byteCount)
      return location
    }
    var fits = false
    try loader.load(cell, findOverflow: findOverflow) { record in
      record.sieve = sieve
      func isOwner(_ owner: PageOwner) -> Bool {
        owner.fieldCounts.contains(record.fields.count) && record[owner.table.rowIDColumn].isNull
          && (cell.rebuiltHeader != nil || owner.table.hasRowIDs == (cell.rowID != nil))
      }
      func ifOwner(_ owner: PageOwner?) -> PageOwner? { owner.flatMap { isOwner($0) ? $0 : nil } }
      guard let owner = ifOwner(place.owner) ?? ifOwner(localStorage?.owner(hasRowIDs: cell.rowID != nil)) else {
        guard place.isCarved else { return try record.handOver(with: sink) }
        return try sink.within(.carved) { try record.handOver(with: sink) }
      }
      fits = true
      record.assign(to: owner.table)
      try rowReader(for: owner.table)(record, sink)
    }
    return fits
  }

  /// The version of an overflow page that went with a remnant, unless it is known to have been reused.
  private func locateOverflow(_ page: Int, for remnant: Remnant) -> PageLocation? {
    let inFile = page <= image.filePageCount ? image.locationInFile(ofPage: page) : nil
    let use = context.layout.survey.use(ofPage: page)
    let current = image.has(page: page) ? image.location(ofPage: page) : inFile
    let location: PageLocation? =
      switch remnant.kind {
      case .frame(let index): image.log?.location(ofPage: page, asOfFrame: index) ?? inFile
      case .replacedPage: inFile
      case .journalPage, .journalScrap: image.journal?.locationsByPage[page] ?? inFile
      case .freePage, .freeSpace: use == .free ? current : nil
      case .lostPage: current
      }
    return location != current || use == .free || use == .unknown ? location : nil
  }

  private func rowReader(for table: SQLiteTable) throws -> SQLiteRowReader {
    if let reader = rowReaders[ObjectIdentifier(table)] { return reader }
    let reader = try context.rowReader(for: table, with: sink)
    rowReaders[ObjectIdentifier(table)] = reader
    return reader
  }
}
