import AtRestModel
import AtRestSupport
import CPCRE2

/// A compiled PCRE2 expression over bytes. It can be shared; each thread matches through a `Workspace` of its own.
final class Expression: @unchecked Sendable {
  struct Options: OptionSet {
    let rawValue: UInt32

    static let detector = Options(rawValue: UInt32(PCRE2_USE_OFFSET_LIMIT) | UInt32(PCRE2_DOLLAR_ENDONLY))
    static let multiline = Options(rawValue: UInt32(PCRE2_MULTILINE))
    static let ignoresCase = Options(rawValue: UInt32(PCRE2_CASELESS))
    /// Matches characters rather than bytes. Bytes that are not UTF-8 match nothing.
    /// PCRE2 would try a leading `.*` only where a line starts, and so never get past such a byte.
    static let utf8 = Options(
      rawValue: UInt32(PCRE2_UTF) | UInt32(PCRE2_MATCH_INVALID_UTF) | UInt32(PCRE2_NO_DOTSTAR_ANCHOR))
    static let unicodeClasses = Options(rawValue: UInt32(PCRE2_UCP))
  }

  final class Workspace {
    fileprivate let data = pcre2_match_data_create_8(2, nil)
    fileprivate let context = pcre2_match_context_create_8(nil)

    private let stack: OpaquePointer?
    /// The names of the expressions that gave up, so that what they passed over is not called clean.
    var exhausted: Set<String> = []

    /// The limits bound the backtracking of a careless expression. Past them there is no answer.
    init(matchLimit: UInt32 = 200_000, stackSize: Int = 4 << 20) {
      stack = pcre2_jit_stack_create_8(32 << 10, stackSize, nil)
      pcre2_set_match_limit_8(context, matchLimit)
      pcre2_jit_stack_assign_8(context, nil, UnsafeMutableRawPointer(stack))
    }

    func takeExhausted() -> Set<String> {
      defer { exhausted = [] }
      return exhausted
    }

    deinit {
      pcre2_match_data_free_8(data)
      pcre2_match_context_free_8(context)
      pcre2_jit_stack_free_8(stack)
    }
  }

  private let code: OpaquePointer
  private let name: String

  init(_ pattern: String, name: String, options: Options = .detector) throws {
    self.name = name
    var (status, offset) = (Int32(0), 0)
    let options = options.rawValue
    guard let code = pattern.withBytes({ pcre2_compile_8($0.pointer, $0.count, options, &status, &offset, nil) }) else {
      var message = [UInt8](repeating: 0, count: 256)
      let length = pcre2_get_error_message_8(status, &message, message.count)
      throw AuditError(
        "\(String(decoding: message.prefix(max(0, Int(length))), as: UTF8.self)) at character \(offset + 1)")
    }
    // Where there is no JIT, the interpreter takes over.
    pcre2_jit_compile_8(code, UInt32(PCRE2_JIT_COMPLETE))
    self.code = code
  }

  deinit { pcre2_code_free_8(code) }

  /// The first match that starts within `starts`, and its first group or else the match again.
  func match(in text: Bytes, starts: ClosedRange<Int>? = nil, using workspace: Workspace)
    -> (whole: Range<Int>, group: Range<Int>)?
  {
    pcre2_set_offset_limit_8(workspace.context, starts?.upperBound ?? text.count)
    let count = pcre2_match_8(
      code, text.pointer, text.count, starts?.lowerBound ?? 0, 0, workspace.data, workspace.context)
    if count < PCRE2_ERROR_NOMATCH { workspace.exhausted.insert(name) }
    // 0 says that there are more groups than room for them.
    guard count >= 0, let ends = pcre2_get_ovector_pointer_8(workspace.data), ends[0] < ends[1] else { return nil }
    let hasGroup = count != 1 && ends[2] >= 0 && ends[2] < ends[3]
    return (ends[0]..<ends[1], hasGroup ? ends[2]..<ends[3] : ends[0]..<ends[1])
  }

  /// The first match from `start` on, for an expression that is no detector's.
  func firstMatch(in text: Bytes, from start: Int, mayBeEmpty: Bool, using workspace: Workspace) -> Range<Int>? {
    let options = mayBeEmpty ? 0 : UInt32(PCRE2_NOTEMPTY)
    let count = pcre2_match_8(code, text.pointer, text.count, start, options, workspace.data, workspace.context)
    if count < PCRE2_ERROR_NOMATCH { workspace.exhausted.insert(name) }
    guard count >= 0, let ends = pcre2_get_ovector_pointer_8(workspace.data) else { return nil }
    return min(ends[0], ends[1])..<ends[1]
  }
}
