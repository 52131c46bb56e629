import AtRestModel

extension SeedForm {
  /// What a location can end in to say how a seed is written there, such as "UTF-16" or "MD5 hash in hex".
  package static let spellingNames: Set<String> = {
    // Long enough for every form, and different in each.
    let seed = Seed(name: "any", value: "it's \"any\" café")
    let names = (all(of: seed) + xored(seed)).compactMap { form -> String? in
      switch form.spelling {
      case .plain: nil
      case .encoded(let name), .digest(let name): name
      }
    }
    return Set(names + [Regrouping.name])
  }()
}
