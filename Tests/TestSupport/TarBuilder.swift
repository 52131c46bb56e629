import AtRestArchives
import CArchive

/// Writes pax archives.
package struct TarBuilder {
  /// The members so far, as in an archive that was cut after the last of them.
  package private(set) var bytesWithoutEnd: [UInt8] = []
  package var bytes: [UInt8] { bytesWithoutEnd + [UInt8](repeating: 0, count: 1024) }

  package init() {}

  package mutating func add(_ path: String, _ data: [UInt8], xattrs: [String: String] = [:]) {
    append(path, type: "0", data: data, records: Self.records(xattrs))
  }

  /// A member whose name need not be UTF-8.
  package mutating func add(rawName: [UInt8], _ data: [UInt8]) { appendBlocks(name: rawName, type: "0", data: data) }

  package mutating func addFolder(_ path: String, xattrs: [String: String] = [:]) {
    append(path + "/", type: "5", records: Self.records(xattrs))
  }

  package mutating func addSymlink(_ path: String, to target: String) { append(path, type: "2", link: target) }
  package mutating func addHardLink(_ path: String, to target: String) { append(path, type: "1", link: target) }
  package mutating func addPipe(_ path: String) { append(path, type: "6") }

  /// In GNU's sparse format 1.0.
  package mutating func addSparse(_ path: String, size: Int, extents: [(offset: Int, data: [UInt8])]) {
    let map = "\(extents.count)\n" + extents.map { "\($0.offset)\n\($0.data.count)\n" }.joined()
    let records = [("major", "1"), ("minor", "0"), ("name", path), ("realsize", "\(size)")]
    append(
      "sparse", type: "0", data: Self.padded(map.bytes) + extents.flatMap(\.data),
      records: records.map { ("GNU.sparse.\($0)", $1) })
  }

  private static func records(_ xattrs: [String: String]) -> [(String, String)] {
    xattrs.sorted(by: <).map { ("SCHILY.xattr.\($0)", $1) }
  }

  private mutating func append(
    _ path: String, type: Unicode.Scalar, data: [UInt8] = [], link: String = "", records: [(String, String)] = []
  ) {
    let isPlain = path.utf8.count <= 100 && path.utf8.allSatisfy { $0 < 0x80 }
    let extended = (records + (isPlain ? [] : [("path", path)])).flatMap { key, value in
      let rest = " \(key)=\(value)\n".bytes
      // The length counts its own digits.
      return "\(rest.count + "\(rest.count + "\(rest.count)".count)".count)".bytes + rest
    }
    if !extended.isEmpty { appendBlocks(name: "PaxHeader".bytes, type: "x", data: extended) }
    appendBlocks(name: path.bytes, type: type, data: data, link: link)
  }

  private mutating func appendBlocks(name: [UInt8], type: Unicode.Scalar, data: [UInt8], link: String = "") {
    var header = [UInt8](repeating: 0, count: 512)
    func put(_ field: some Collection<UInt8>, at start: Int) {
      header.replaceSubrange(start..<start + field.count, with: field)
    }
    func octal(_ number: Int, digits: Int) -> [UInt8] {
      (0..<digits).reversed().map { 0x30 + UInt8(number >> (3 * $0) & 7) } + [0]
    }
    put(name.prefix(100), at: 0)
    put([octal(0o644, digits: 7), octal(501, digits: 7), octal(501, digits: 7)].flatMap { $0 }, at: 100)
    put(octal(data.count, digits: 11) + octal(0, digits: 11), at: 124)
    put("        \(type)\(link)".bytes, at: 148)
    put("ustar\u{0}00".bytes, at: 257)
    put(octal(header.reduce(0) { $0 + Int($1) }, digits: 6), at: 148)
    bytesWithoutEnd += header + Self.padded(data)
  }

  private static func padded(_ data: [UInt8]) -> [UInt8] { data + [UInt8](repeating: 0, count: -data.count & 511) }
}

extension [UInt8] {
  package func compressed(_ compression: Compression) -> [UInt8] {
    let (archive, entry) = (archive_write_new(), archive_entry_new())
    defer {
      archive_entry_free(entry)
      archive_write_free(archive)
    }
    let status =
      switch compression {
      case .xz: archive_write_add_filter_xz(archive)
      case .lzma: archive_write_add_filter_lzma(archive)
      case .bzip2: archive_write_add_filter_bzip2(archive)
      case .zstd: archive_write_add_filter_zstd(archive)
      }
    precondition(status == ARCHIVE_OK, "libarchive was built without \(compression)")
    archive_write_set_options(archive, "compression-level=1")
    archive_write_set_format_raw(archive)
    archive_write_set_bytes_in_last_block(archive, 1)
    archive_entry_set_filetype(entry, ATREST_ENTRY_FILE)
    var (output, length) = ([UInt8](repeating: 0, count: count + count / 8 + 4096), 0)
    output.withUnsafeMutableBytes { room in
      withUnsafeMutablePointer(to: &length) { length in
        archive_write_open_memory(archive, room.baseAddress, room.count, length)
        archive_write_header(archive, entry)
        archive_write_data(archive, self, count)
        archive_write_close(archive)
      }
    }
    return Array(output.prefix(length))
  }
}
