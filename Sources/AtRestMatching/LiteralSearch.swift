import AtRestModel
import AtRestSupport
import CVectorscan

/// Many literals, compiled for Vectorscan. It can be shared; each thread searches through a `Searcher` of its own.
final class LiteralSearch: @unchecked Sendable {
  struct Literal {
    /// Not empty, and not starting with a NUL, which Vectorscan refuses.
    let bytes: [UInt8]
    let ignoresCase: Bool
  }

  private let database: OpaquePointer?

  init(_ literals: [Literal]) throws {
    guard !literals.isEmpty else {
      database = nil
      return
    }
    guard hs_valid_platform() == HS_SUCCESS else {
      throw AuditError(
        "this processor lacks SSE4.2, which the search needs. In a virtual machine, pass the host's processor through "
          + "(with QEMU, -cpu host)")
    }
    var compiled: OpaquePointer?
    var failure: UnsafeMutablePointer<hs_compile_error_t>?
    let joined = literals.flatMap { $0.bytes + [0] }.map { CChar(bitPattern: $0) }
    let status = joined.withUnsafeBufferPointer { joined in
      var next = joined.baseAddress
      let starts: [UnsafePointer<CChar>?] = literals.map { literal in
        defer { next = next?.advanced(by: literal.bytes.count + 1) }
        return next
      }
      return hs_compile_lit_multi(
        starts, literals.map { $0.ignoresCase ? UInt32(HS_FLAG_CASELESS) : 0 }, literals.indices.map(UInt32.init),
        literals.map(\.bytes.count), UInt32(literals.count), UInt32(HS_MODE_BLOCK), nil, &compiled, &failure)
    }
    defer { hs_free_compile_error(failure) }
    guard status == HS_SUCCESS else {
      let cause = failure.map { String(cString: $0.pointee.message) } ?? "error \(status)"
      throw AuditError("the search could not be compiled: \(cause)")
    }
    database = compiled
  }

  deinit { hs_free_database(database) }

  final class Searcher {
    private typealias Handler = (_ literal: Int, _ end: Int) -> Void

    private let search: LiteralSearch
    private let database: OpaquePointer?
    private let scratch: OpaquePointer?

    init(_ search: LiteralSearch) {
      self.search = search
      database = search.database
      var scratch: OpaquePointer?
      guard database == nil || hs_alloc_scratch(database, &scratch) == HS_SUCCESS else { fatalError("out of memory") }
      self.scratch = scratch
    }

    deinit { hs_free_scratch(scratch) }

    /// Calls `found` for each occurrence, in the order of their ends.
    func search(_ bytes: Bytes, found: (_ literal: Int, _ end: Int) -> Void) {
      guard let database else { return }
      withoutActuallyEscaping(found) { found in
        withUnsafePointer(to: found as Handler) { handler in
          let status = hs_scan(
            database, UnsafeRawPointer(bytes.pointer).assumingMemoryBound(to: CChar.self), UInt32(bytes.count), 0,
            scratch,
            { literal, _, end, _, handler in
              handler?.assumingMemoryBound(to: Handler.self).pointee(Int(literal), Int(end))
              return 0
            }, UnsafeMutableRawPointer(mutating: handler))
          // Going on would report a clean result for bytes that were never searched.
          precondition(status == HS_SUCCESS, "Vectorscan failed")
        }
      }
    }
  }
}
