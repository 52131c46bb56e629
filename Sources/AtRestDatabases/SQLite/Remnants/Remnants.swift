import AtRestReading
import AtRestSupport

/// Bytes of a database's files that no live row accounts for.
struct Remnant {
  enum Kind {
    /// A frame of the log, by its index.
    case frame(Int)
    /// A page of the database file that the log or a rollback replaced or cut off.
    case replacedPage
    case journalPage
    /// Bytes of the journal that are in no whole record.
    case journalScrap(count: Int)
    case freePage
    /// The unallocated space and the free blocks of a live page.
    case freeSpace
    /// A page that damage cut off from its tree.
    case lostPage
  }

  let kind: Kind
  let page: Int
  let location: PageLocation
  let step: Step
  var isDeleted = true
}

/// Lists the remnants of a database, and has them read.
struct Remnants {
  private let layout: SQLiteLayout
  /// How many current pages to look at. Their remnants follow from the survey, so they need no list.
  private var currentPageCount = 0
  private var otherVersions: [Remnant] = []

  init(of layout: SQLiteLayout) {
    self.layout = layout
    let image = layout.image
    currentPageCount = image.pageCount
    func add(_ kind: Remnant.Kind, page: Int, at location: PageLocation, _ name: StaticString, _ number: Int) {
      if image.has(page: page) && image.location(ofPage: page) == location { return }
      otherVersions.append(Remnant(kind: kind, page: page, location: location, step: .position("sqlite", name, number)))
    }

    if let log = image.log {
      for (index, frame) in log.frames.enumerated() {
        let isUncommitted = index >= log.committedCount && frame.salt == log.frames[0].salt
        let name: StaticString = isUncommitted ? "uncommitted WAL frame" : "old WAL frame"
        add(.frame(index), page: frame.page, at: log.location(ofFrame: index), name, index + 1)
      }
    }
    let replaced = image.overlay.keys.filter { $0 <= min(image.pageCount, image.filePageCount) }.sorted()
    for page in replaced + stride(from: image.pageCount + 1, through: image.filePageCount, by: 1) {
      add(.replacedPage, page: page, at: image.locationInFile(ofPage: page), "replaced page", page)
    }
    for (page, location) in image.journal?.records ?? [] {
      add(.journalPage, page: page, at: location, "journal page", page)
    }
    for scrap in image.journal?.scraps ?? [] {
      let location = PageLocation(file: .journal, offset: scrap.lowerBound)
      add(.journalScrap(count: scrap.count), page: 0, at: location, "journal offset", scrap.lowerBound)
    }
  }

  /// For a log without its database.
  init(everyFrameOf layout: SQLiteLayout) {
    self.layout = layout
    guard let log = layout.image.log else { return }
    otherVersions = log.frames.enumerated().map { index, frame in
      Remnant(
        kind: .frame(index), page: frame.page, location: log.location(ofFrame: index),
        step: .position("sqlite", "WAL frame", index + 1), isDeleted: false)
    }
  }

  /// `database` is used if all is done on this thread.
  func read(store: Store?, database: SQLiteDatabase?, with sink: ValueSink) throws {
    let count = currentPageCount + otherVersions.count
    let perPart = PageSurvey.partSize / layout.image.geometry.pageSize
    let parts = (count + perPart - 1) / perPart
    guard parts > 1 else {
      try sink.tolerating { try read(0..<count, store: store, database: database, with: sink) }
      return
    }
    try sink.inParallel(parts: parts, storedSizeOfEach: PageSurvey.partSize) { part, sink in
      let indices = part * perPart..<min(count, (part + 1) * perPart)
      try read(indices, store: store, database: SQLiteDatabase.open(layout.image), with: sink)
    }
  }

  private func read(
    _ indices: Range<Int>, store: Store?, database: @autoclosure () -> SQLiteDatabase?, with sink: ValueSink
  ) throws {
    let remnants = indices.compactMap(remnant)
    guard !remnants.isEmpty else { return }
    let context = SQLiteContext(layout: layout, store: store, database: database())
    try RemnantReader(context: context, sink: sink).read(remnants)
  }

  private func remnant(at index: Int) -> Remnant? {
    guard index < currentPageCount else { return otherVersions[index - currentPageCount] }
    let page = index + 1
    func current(_ kind: Remnant.Kind, _ name: StaticString, isDeleted: Bool = true) -> Remnant {
      Remnant(
        kind: kind, page: page, location: layout.image.location(ofPage: page), step: .position("sqlite", name, page),
        isDeleted: isDeleted)
    }
    return switch layout.survey.use(ofPage: page) {
    case .tree: nil
    case .treeWithRemnants: current(.freeSpace, "free space in page")
    case .free, .freeListTrunk: current(.freePage, "free page")
    case .broken: current(.lostPage, "damaged page", isDeleted: false)
    case .unknown: layout.isSound ? nil : current(.lostPage, "unlinked page", isDeleted: false)
    }
  }
}
