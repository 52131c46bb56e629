/// A list in a saved report. For writing, an element is made only when its turn comes, since all the findings of a large
/// report would take more memory than the audit did.
struct SavedList<Element: Codable>: RandomAccessCollection, Codable {
  let startIndex = 0
  let endIndex: Int
  private let element: (Int) -> Element

  init<Source>(_ sources: [Source], as save: @escaping (Source) -> Element) {
    endIndex = sources.count
    element = { save(sources[$0]) }
  }

  subscript(index: Int) -> Element { element(index) }

  init(from decoder: any Decoder) throws { self.init(try [Element](from: decoder)) { $0 } }

  func encode(to encoder: any Encoder) throws {
    var elements = encoder.unkeyedContainer()
    for element in self { try elements.encode(element) }
  }
}
