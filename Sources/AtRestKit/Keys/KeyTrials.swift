import AtRestCiphers
import AtRestModel
import AtRestReading
import AtRestSupport

/// Tries a ranked list of candidates on some locks, and shares out the work that is allowed for it.
///
/// Locks are tested in groups that double in size and get equal shares, so the first locks meet the most candidates.
/// Places of one app mostly have one key, and a key that is found is then tried on all.
struct KeyTrials {
  /// A key that opened a lock.
  struct Hit: Sendable {
    let lock: Int
    let key: StoreKey
    let candidate: Int
  }

  private struct Trial {
    let test: KeyTest
    let kind: Allowance.Kind
    var locks: [Int]
    /// The first candidate that is still to be tried.
    var next = 0
    var spent = 0
    /// Into how many parts its group, and with it the group's share, has been split.
    var parts = 1
  }

  private struct Job: Sendable {
    let test: KeyTest
    let locks: [Int]
    let candidates: Range<Int>
  }

  /// Fixed, so that the result does not depend on the number of threads.
  private static let jobsAtOnce = 4
  private static let sizeOfJob = 10_000_000
  /// Of padding, decoding and hashing a value.
  private static let costOfForms = 900

  private let locks: [Lock]
  private let candidates: [KeyCandidate]
  private var trials: [Trial] = []

  /// `shut` are indices of `locks`.
  init(of candidates: [KeyCandidate], on shut: [Int], in locks: [Lock], tests: [KeyTest]) {
    self.locks = locks
    self.candidates = candidates
    let ordered = shut.sorted { (locks[$0].precedence, $0) < (locks[$1].precedence, $1) }
    for test in tests where !candidates.isEmpty {
      for isDoubtful in [false, true] {
        var rest = ordered.filter { locks[$0].isDoubtful == isDoubtful && test.cost(of: locks[$0]) != nil }[...]
        while !rest.isEmpty {
          let group = Array(rest.prefix(max(test.sizeOfFirstTrial, rest.startIndex)))
          trials.append(Trial(test: test, kind: .init(isSlow: test.isSlow, isDoubtful: isDoubtful), locks: group))
          rest.removeFirst(group.count)
        }
      }
    }
  }

  /// The locks that some candidates were not tried on. The thorough test only adds to the others.
  var unfinished: [Int] { trials.filter { $0.test != .thorough }.flatMap(\.locks) }

  mutating func remove(where isOpen: (Int) -> Bool) {
    for index in trials.indices { trials[index].locks.removeAll(where: isOpen) }
    trials.removeAll { $0.locks.isEmpty }
  }

  /// Does the next few pieces of work. Nil when none is left, or allowed.
  mutating func advance(within allowance: inout Allowance, prover: KeyProver, proof: Double, on workers: WorkerPool?)
    -> (hits: [Hit], trials: Int)?
  {
    var jobs: [Job] = []
    while jobs.count < Self.jobsAtOnce, let job = takeJob(within: &allowance) { jobs.append(job) }
    guard !jobs.isEmpty else { return nil }
    let run: @Sendable (Int) -> [Hit] = { [jobs, locks, candidates] index in
      Self.run(jobs[index], locks: locks, candidates: candidates, prover: prover, proof: proof)
    }
    let hits = workers?.map(jobs.count, run) ?? jobs.indices.map(run)
    return (Array(hits.joined()), jobs.reduce(0) { $0 + $1.locks.count * $1.candidates.count })
  }

  private mutating func takeJob(within allowance: inout Allowance) -> Job? {
    while true {
      let waiting = trials.indices.filter { allowance.isLeft(for: trials[$0].kind) }
      guard let index = waiting.min(by: { turn(of: trials[$0]) < turn(of: trials[$1]) }) else { return nil }
      let trial = trials[index]
      let (end, cost) = slice(for: trial)
      // A large group is split rather than let one candidate overdraw the allowance many times over.
      if trial.locks.count > 1 && cost > 4 * Self.sizeOfJob {
        let half = trial.locks.count / 2
        trials[index].locks.removeLast(half)
        trials[index].parts *= 2
        var later = trials[index]
        later.locks = trial.locks.suffix(half)
        trials.insert(later, at: index + 1)
        continue
      }
      allowance.spend(cost, on: trial.kind)
      trials[index].next = end
      trials[index].spent += cost * trial.parts
      if end == candidates.count { trials.remove(at: index) }
      return Job(test: trial.test, locks: trial.locks, candidates: trial.next..<end)
    }
  }

  private func turn(of trial: Trial) -> Int { trial.spent / trial.test.weight }

  /// How far the next job of a trial goes, and what it costs.
  private func slice(for trial: Trial) -> (end: Int, cost: Int) {
    let own = trial.locks.map { locks[$0] }
    let costOfKey = own.reduce(trial.test.costOfKey) { $0 + (trial.test.cost(of: $1) ?? 0) }
    let forms = KeyForms(lengths: trial.test.keyLengths(of: own))
    var end = trial.next
    var cost = 0
    while end < candidates.count && cost < Self.sizeOfJob {
      let isValue = candidates[end].shape == .value
      if trial.test.takesPassphrase {
        cost += isValue ? costOfKey : 0
      } else {
        cost += forms.count(of: candidates[end]) * costOfKey + (isValue ? Self.costOfForms : 0)
      }
      end += 1
    }
    return (end, cost)
  }

  private static func run(_ job: Job, locks: [Lock], candidates: [KeyCandidate], prover: KeyProver, proof: Double)
    -> [Hit]
  {
    let own = job.locks.map { locks[$0] }
    let sieve = job.test.sieve(for: own, prover: prover)
    let forms = KeyForms(lengths: job.test.keyLengths(of: own))
    var hits: [Hit] = []
    var isOpen = [Bool](repeating: false, count: own.count)
    for index in job.candidates where hits.count < own.count {
      func attempt(_ bytes: Bytes) {
        for lock in sieve(bytes) where !isOpen[lock] {
          let key = job.test.takesPassphrase ? StoreKey.passphrase(bytes.array) : .raw(bytes.array)
          guard prover.opens(own[lock], with: key, proof: proof) else { continue }
          isOpen[lock] = true
          hits.append(Hit(lock: job.locks[lock], key: key, candidate: index))
        }
      }
      if !job.test.takesPassphrase {
        forms.forEachKey(of: candidates[index]) { key, _ in attempt(key) }
      } else if candidates[index].shape == .value {
        candidates[index].bytes.withBytes(attempt)
      }
    }
    return hits
  }
}
