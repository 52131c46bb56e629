import AtRestReading
import Testing

@testable import AtRestSources

@Suite struct MemoryTreeTests {
  @Test func keepsEveryFileWhateverItsPath() {
    let tree = MemoryTree()
    for path in ["/a/b", "./a/../c", "a/b", "a/b/below-a-file"] { tree.add(Entry(path: path, bytes: [1])) }
    let paths = Listing(tree.root(named: "root")).files.entries.map(\.path)
    #expect(paths.sorted() == ["a/../c", "a/b", "a/b", "a/b/below-a-file"])
  }
}
