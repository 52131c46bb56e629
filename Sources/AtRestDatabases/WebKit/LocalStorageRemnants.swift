/// Says whose the remnants of a `localStorage` database are. A freed page has lost its tree, but such a database has
/// only one table, with one index.
struct LocalStorageRemnants {
  let site: String?
  private let rows: PageOwner
  private let index = PageOwner(
    table: SQLiteTable(name: "ItemTable", columns: ["key", ""], hasRowIDs: false, isIndex: true), fieldCounts: 2...2)

  /// Nil for any other database.
  init?(_ context: SQLiteContext) {
    // The schema counts as a table.
    guard context.layout.tables.count == 2, let table = context.layout.table(named: "ItemTable"),
      table.columns == ["key", "value"], table.hasRowIDs
    else { return nil }
    rows = PageOwner(table: table, fieldCounts: 2...2)
    site = context.store.flatMap(WebSite.ofLocalStorage)
  }

  func owner(hasRowIDs: Bool) -> PageOwner { hasRowIDs ? rows : index }
}
