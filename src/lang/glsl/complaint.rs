//! What a driver's message complains of, whichever driver's words it is in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Complaint {
    Syntax,
    UnknownVariable,
    UnknownFunction,
    UnknownMember,
    /// The function exists, but takes other arguments.
    NoOverload,
    /// A value is assigned or returned where another type is wanted.
    WrongType,
    /// It is about a value that has no type because of an earlier error.
    Echo,
    Other,
}

/// Parts of messages, in lower case. The first row that matches counts.
const WORDINGS: [(&str, Complaint); 21] = [
    ("syntax error", Complaint::Syntax),
    ("parse error", Complaint::Syntax),
    ("undeclared", Complaint::UnknownVariable),
    ("undefined variable", Complaint::UnknownVariable),
    ("no function with name", Complaint::UnknownFunction),
    ("cannot access field", Complaint::UnknownMember),
    ("no such field", Complaint::UnknownMember),
    ("is not member of struct", Complaint::UnknownMember),
    ("type error", Complaint::Echo),
    ("(error", Complaint::Echo),
    (", error", Complaint::Echo),
    ("non-numeric data type", Complaint::Echo),
    ("but no return statement", Complaint::Echo),
    ("no matching function", Complaint::NoOverload),
    ("no matching overloaded function", Complaint::NoOverload),
    ("unable to find compatible overloaded function", Complaint::NoOverload),
    ("cannot be assigned to variable of type", Complaint::WrongType),
    ("with wrong type", Complaint::WrongType),
    ("assignment of incompatible types", Complaint::WrongType),
    ("cannot convert from", Complaint::WrongType),
    ("type mismatch", Complaint::Echo),
];

/// Whether a message says that the text ended too soon. What the compiler expected may be the end too, so that is cut off.
pub fn is_about_end(message: &str) -> bool {
    let found = message.split("expecting").next().unwrap_or(message);
    found.contains("end of file") || found.contains("$end")
}

impl Complaint {
    pub fn of(message: &str) -> Self {
        let message = message.to_lowercase();
        WORDINGS.iter().find(|(words, _)| message.contains(words)).map_or(Self::Other, |row| row.1)
    }

    pub fn is_of_unknown_name(self) -> bool {
        matches!(self, Self::UnknownVariable | Self::UnknownFunction | Self::UnknownMember)
    }
}
