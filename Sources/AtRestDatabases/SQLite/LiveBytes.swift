import AtRestReading
import AtRestSupport

/// The bytes of a database that its tables and indexes use: their pages without the free space, and their overflow.
struct LiveBytes {
  let layout: SQLiteLayout

  private var image: SQLiteImage { layout.image }

  func include(with sink: ValueSink) throws {
    let perPart = PageSurvey.partSize / image.geometry.pageSize
    let parts = (image.pageCount + perPart - 1) / perPart
    try sink.inParallel(parts: parts, storedSizeOfEach: PageSurvey.partSize) { part, sink in
      var overflowPages: Set<Int> = []
      for number in part * perPart + 1...min(image.pageCount, (part + 1) * perPart) {
        try include(page: number, overflowPages: &overflowPages, with: sink)
      }
    }
  }

  private func include(page number: Int, overflowPages: inout Set<Int>, with sink: ValueSink) throws {
    let use = layout.survey.use(ofPage: number)
    let isInTree = use == .tree || use == .treeWithRemnants
    // Damage may have cut a page off from its index, which does not free it.
    let mayBeLost = !layout.isSound && (use == .broken || use == .unknown)
    guard isInTree || mayBeLost else { return }
    try withPage(number, with: sink) { bytes, include in
      guard let page = BTreePage(bytes, number: number, geometry: image.geometry) else {
        if use == .broken { include(0..<bytes.count) }
        return
      }
      guard isInTree || !page.hasRowIDs else { return }
      include(0..<page.unallocated.lowerBound)
      var start = page.unallocated.upperBound
      page.forEachFreeBlock { block in
        include(min(start, block.lowerBound)..<block.lowerBound)
        start = max(start, block.upperBound)
      }
      include(start..<max(start, bytes.count))
      for index in 0..<(page.holdsRecords ? page.cellCount : 0) {
        guard let cell = page.cell(index), cell.overflowPage != 0 else { continue }
        try includeOverflow(of: cell, seen: &overflowPages, with: sink)
      }
    }
  }

  /// The end of a chain's last page is not in use, and may hold what the page held before.
  private func includeOverflow(of cell: Cell, seen: inout Set<Int>, with sink: ValueSink) throws {
    var number = cell.overflowPage
    var missing = cell.payloadSize - cell.local.count
    while missing > 0, image.has(page: number), seen.insert(number).inserted {
      try withPage(number, with: sink) { bytes, include in
        include(4..<4 + min(missing, image.geometry.overflowCapacity))
        number = bytes.uint32(at: 0)
      }
      missing -= image.geometry.overflowCapacity
    }
  }

  /// Lends a page, and a function that includes a range of it.
  private func withPage(
    _ number: Int, with sink: ValueSink, _ body: (Bytes, (Range<Int>) -> Void) throws -> Void
  ) throws {
    let location = image.location(ofPage: number)
    try sink.memory.withBuffer { buffer in
      let bytes = try image.bytes(at: location, using: buffer)
      try (image.files.names[location.file] ?? "").withBytes { file in
        try body(bytes) { range in
          let origin = Value.Origin(file: file, offset: location.offset + range.lowerBound)
          sink.live.include(bytes.slice(range.lowerBound, range.upperBound), at: origin)
        }
      }
    }
  }
}
