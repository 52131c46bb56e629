extension Sequence {
  /// The first result that is not nil. `lazy.compactMap(transform).first` would work that one out twice.
  @inlinable package func firstResult<Value>(of transform: (Element) -> Value?) -> Value? {
    for element in self {
      if let value = transform(element) { return value }
    }
    return nil
  }
}
