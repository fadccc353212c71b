//! Drivers' messages in plain words.

use crate::base::interface::user_spelling;
use crate::lang::glsl::complaint::Complaint;
use crate::render::gpu::log::Message;

const MOST_CANDIDATES: usize = 4;

/// Mesa's wordings, and ours for them. Each `{}` is carried over in order.
const REWORDINGS: [(&str, &str); 9] = [
    (
        "initializer of type {} cannot be assigned to variable of type {}",
        "a value of type {} cannot be stored in a variable of type {}",
    ),
    (
        "value of type {} cannot be assigned to variable of type {}",
        "a value of type {} cannot be stored in a variable of type {}",
    ),
    ("vector size mismatch for arithmetic operation", "these vectors have different numbers of components"),
    ("vector size mismatch for arithmetic operator", "these vectors have different numbers of components"),
    ("size mismatch for matrix multiplication", "the sizes of this matrix and of what it multiplies do not match"),
    ("too few components to construct `{}'", "a {} needs more components than these"),
    ("too many parameters to `{}' constructor", "a {} has fewer components than these"),
    ("invalid swizzle / mask `{}'", "this value has no component `{}`"),
    ("assignment to read-only variable '{}'", "`{}` is an input or a constant, so it cannot be assigned to"),
];

/// `name` is the first name that the message quotes, and `token` the text at its place. That is `None` at the end of the file.
pub fn plain_words(message: &Message, complaint: Complaint, name: &str, token: Option<&str>) -> String {
    let plain = match (complaint, token) {
        (Complaint::Syntax, None) => "the file ends before its last statement or block does".to_owned(),
        (Complaint::Syntax, Some(token)) => format!("`{token}` was not expected here"),
        _ if name.is_empty() => reworded(&message.text),
        (Complaint::UnknownVariable, _) => format!("`{name}` is not declared"),
        (Complaint::UnknownFunction, _) => format!("there is no function `{name}`"),
        (Complaint::UnknownMember, _) => format!("this value has no member `{name}`"),
        (Complaint::NoOverload, _) => match parameters(&message.text) {
            Some(arguments) => format!("`{name}` cannot be called with ({arguments})"),
            None => format!("no function `{name}` takes these arguments"),
        },
        _ => reworded(&message.text),
    };
    user_spelling(&plain).replace("rlx_main", "main")
}

fn reworded(text: &str) -> String {
    for (theirs, ours) in REWORDINGS {
        if let Some(parts) = matched(theirs, text) {
            let mut plain = ours.to_owned();
            for part in parts {
                plain = plain.replacen("{}", part, 1);
            }
            return plain;
        }
    }
    text.to_owned()
}

/// What each `{}` of `pattern` stands for in `text`.
fn matched<'t>(pattern: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let mut pieces = pattern.split("{}");
    let mut rest = text.strip_prefix(pieces.next()?)?;
    let mut parts = Vec::new();
    for piece in pieces {
        let (part, after) = if piece.is_empty() { (rest, "") } else { rest.split_once(piece)? };
        parts.push(part);
        rest = after;
    }
    rest.is_empty().then_some(parts)
}

fn parameters(signature: &str) -> Option<&str> {
    Some(signature.split_once('(')?.1.split_once(')')?.0)
}

/// The overloads that are most like the call, from those that the driver has listed.
pub fn nearest_overloads(message: &Message) -> Option<String> {
    let arguments: Vec<&str> = parameters(&message.text)?.split(", ").collect();
    let mut candidates: Vec<Vec<&str>> =
        message.candidates.iter().filter_map(|signature| Some(parameters(signature)?.split(", ").collect())).collect();
    // Doubles, 64-bit integers and the like are never what was meant.
    candidates
        .retain(|types| !types.iter().any(|ty| ty.starts_with('d') && !arguments.contains(ty) || ty.contains("64")));
    candidates.sort_by_key(|types| {
        let in_place = types.iter().zip(&arguments).filter(|(own, given)| own == given).count();
        let anywhere = arguments.iter().filter(|given| types.contains(given)).count();
        (types.len().abs_diff(arguments.len()), std::cmp::Reverse((anywhere, in_place)))
    });
    let listed: Vec<String> =
        candidates.iter().take(MOST_CANDIDATES).map(|types| format!("({})", types.join(", "))).collect();
    let others = if candidates.len() > listed.len() { ", among others" } else { "" };
    (!listed.is_empty()).then(|| user_spelling(&format!("it takes {}{others}", listed.join(" or "))))
}
