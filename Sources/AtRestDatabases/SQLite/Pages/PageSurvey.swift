import AtRestReading
import AtRestSupport

/// What each page of a database is for, found by walking every b-tree and the free list once.
struct PageSurvey {
  enum Use: UInt8 {
    /// An overflow page, a pointer map, or a page that damage cut off from its tree.
    case unknown
    case tree
    /// A page of a tree whose free space is not blank.
    case treeWithRemnants
    /// A tree leads to it, but it is not one of that tree's pages.
    case broken
    case freeListTrunk
    case free
  }

  /// The records of a leaf, or one record of an interior page.
  struct Stretch {
    let page: UInt32
    var cell: UInt16?
  }

  /// Records of one tree that follow one another.
  struct Segment {
    var stretches: [Stretch] = []
    /// The size of its pages and their overflow.
    var byteCount = 0
  }

  struct Tree {
    var segments: [Segment] = []
    var hasRowIDs = true
    var isSound = true
    /// The fewest fields in the first record of any page. Rows from before `ADD COLUMN` lack the new ones.
    var fewestFields = Int.max
  }

  /// About this much of a database is read by one thread.
  static let partSize = 16 << 20

  private let image: SQLiteImage
  private var uses: [Use]
  /// The root of the tree that each page is in, or 0.
  private var roots: [UInt32]

  init(_ image: SQLiteImage) {
    self.image = image
    uses = Array(repeating: .unknown, count: image.pageCount + 1)
    roots = Array(repeating: 0, count: image.pageCount + 1)
  }

  func use(ofPage page: Int) -> Use { image.has(page: page) ? uses[page] : .unknown }
  func root(ofPage page: Int) -> Int { image.has(page: page) ? Int(roots[page]) : 0 }

  /// Follows a tree in key order. No page is entered twice, so a cycle is only damage.
  mutating func walkTree(root: Int, with sink: ValueSink) throws -> Tree {
    let database = ReadAhead(image.files.database)
    var tree = Tree()
    var pending: [Stretch] = []
    func enter(_ page: Int) {
      guard image.has(page: page), uses[page] == .unknown else {
        tree.isSound = false
        return
      }
      (uses[page], roots[page]) = (.broken, UInt32(truncatingIfNeeded: root))
      pending.append(Stretch(page: UInt32(truncatingIfNeeded: page)))
    }
    enter(root)
    try sink.memory.withBuffer { buffer in
      while let stretch = pending.popLast() {
        guard stretch.cell == nil else {
          tree.add(stretch, byteCount: 0)
          continue
        }
        let number = Int(stretch.page)
        let bytes = try image.bytes(ofPage: number, from: database, using: buffer)
        try sink.budget.spend(visited: bytes.count)
        guard let page = BTreePage(bytes, number: number, geometry: image.geometry),
          number == root || page.hasRowIDs == tree.hasRowIDs
        else {
          tree.isSound = false
          continue
        }
        tree.hasRowIDs = page.hasRowIDs
        if bytes.count < image.geometry.usableSize { tree.isSound = false }
        uses[number] = page.hasRemnants ? .treeWithRemnants : .tree
        let byteCount = page.holdsRecords ? tree.examine(page) : 0
        guard !page.isLeaf else {
          if page.cellCount > 0 { tree.add(stretch, byteCount: byteCount) }
          continue
        }
        for index in (0...page.cellCount).reversed() {
          enter(page.child(index))
          if page.holdsRecords && index > 0 { pending.append(Stretch(page: stretch.page, cell: UInt16(index - 1))) }
        }
      }
    }
    return tree
  }

  /// Call it after the trees, so that a damaged list cannot claim their pages.
  mutating func walkFreeList(with sink: ValueSink) throws {
    var trunk = image.firstFreeListPage
    try sink.memory.withBuffer { buffer in
      while image.has(page: trunk), uses[trunk] == .unknown {
        uses[trunk] = .freeListTrunk
        let bytes = try image.bytes(at: image.location(ofPage: trunk), using: buffer)
        try sink.budget.spend(visited: bytes.count)
        for index in 0..<min(bytes.uint32(at: 4), bytes.count / 4) {
          let page = bytes.uint32(at: 8 + 4 * index)
          if image.has(page: page), uses[page] == .unknown { uses[page] = .free }
        }
        trunk = bytes.uint32(at: 0)
      }
    }
  }
}

extension PageSurvey.Tree {
  /// Returns the size of the page and its overflow.
  fileprivate mutating func examine(_ page: BTreePage) -> Int {
    var byteCount = page.bytes.count
    for index in 0..<page.cellCount {
      guard let cell = page.cell(index) else {
        isSound = false
        continue
      }
      if index == 0 { fewestFields = min(fewestFields, cell.fieldCount ?? .max) }
      byteCount += cell.payloadSize - cell.local.count
    }
    return byteCount
  }

  fileprivate mutating func add(_ stretch: PageSurvey.Stretch, byteCount: Int) {
    if segments.last?.byteCount ?? .max >= PageSurvey.partSize { segments.append(PageSurvey.Segment()) }
    segments[segments.count - 1].stretches.append(stretch)
    segments[segments.count - 1].byteCount += byteCount
  }
}
