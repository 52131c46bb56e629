/// The version of the library and the command.
public let atrestVersion = "0.2.0"
