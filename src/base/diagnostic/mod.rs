//! A message with its place in a user's file. Knows nothing of the rest of the program.

mod fix;
mod terminal;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::base::paths::shown_path;

pub use fix::{Edit, Fix, Hunk};
pub use terminal::{print, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// What went wrong, as a stable word that scripts and tests can match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    Unreadable,
    Unwritable,
    EmptyFile,
    BinaryFile,
    Limit,
    NoShader,
    MissingInclude,
    IncludeCycle,
    ForeignCharacter,
    Compile,
    Link,
    Typo,
    Uninitialised,
    VersionLowered,
    NoAnalysis,
    Annotation,
    EndlessLoop,
    TooManyTurns,
    UnwrittenInput,
    StandIn,
    SkippedPass,
    /// A part of a shader in a host's string is not a constant.
    Unfilled,
    Export,
    /// Two pictures differ by more than the tolerance.
    Mismatch,
    BadImage,
    BadModel,
    /// A model or an image has something in it that is not shown.
    LeftOut,
    BadPreset,
    NewerPreset,
    PresetMismatch,
    PresetExists,
    FileChanged,
    /// The command line asks for something that does not exist or cannot be.
    WrongCall,
    NoGl,
    DriverCrash,
    Watch,
    Editor,
    NoDialog,
    UnfedInput,
    LightInsideModel,
    NotANumber,
    NothingInView,
    BlackPicture,
    NormalLength,
    NormalTransform,
    DirectionLength,
    MixedSpaces,
    NegativeLight,
    SpecularLeak,
    NoFalloff,
    ConeReversed,
    LightReversed,
    HighlightDirection,
    FalloffDistance,
    TermEscapes,
    AmbientPerLight,
    CountedTwice,
    LitAlpha,
    MetalDiffuse,
    TangentFrame,
    ShadowBias,
    ShadowChannel,
    NoEffect,
    ConstantFactor,
    HostMustSend,
    EnergyGain,
    Reciprocity,
}

/// A stretch of one line. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
    pub line_text: String,
    /// The marked bytes of `line_text`.
    pub marked: Range<usize>,
}

impl Place {
    /// The place of `span` in `text`, cut off at the end of its first line.
    pub fn new(file: &Path, text: &str, span: Range<usize>) -> Self {
        let line = text.as_bytes()[..span.start.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1;
        Self::on_line(file, text, span, line)
    }

    /// Does what [`Place::new`] does, for a caller that already knows the line's number.
    pub fn on_line(file: &Path, text: &str, span: Range<usize>, line: usize) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_text = text[line_start..].lines().next().unwrap_or_default();
        let from = line_text.floor_char_boundary(start - line_start);
        let to = line_text.ceil_char_boundary(span.end.max(start) - line_start);
        let column = line_text[..from].chars().count() + 1;
        Self { file: file.into(), line, column, line_text: line_text.into(), marked: from..to }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", shown_path(&self.file), self.line, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub file: Option<PathBuf>,
    pub place: Option<Box<Place>>,
    pub help: Option<String>,
    /// It is there only if it has been tried, and has worked.
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            file: None,
            place: None,
            help: None,
            fix: None,
        }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// An error about a whole file. Its first line names both the file and the cause.
    pub fn about(file: &Path, code: Code, cause: impl fmt::Display) -> Self {
        Self::error(code, format!("{}: {cause}", shown_path(file))).in_file(file)
    }

    pub fn unreadable(file: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::FileTooLarge => Self::about(file, Code::Limit, error),
            io::ErrorKind::NotFound => Self::about(file, Code::Unreadable, "no such file"),
            _ => Self::about(file, Code::Unreadable, error),
        }
    }

    pub fn unwritable(file: &Path, cause: impl fmt::Display) -> Self {
        Self::about(file, Code::Unwritable, format!("cannot write: {cause}"))
    }

    /// If it has a place already, it stays in the file of that.
    pub fn in_file(self, file: &Path) -> Self {
        if self.place.is_some() { self } else { Self { file: Some(file.into()), ..self } }
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        match place.into() {
            Some(place) => Self { file: Some(place.file.clone()), place: Some(Box::new(place)), ..self },
            None => self,
        }
    }

    pub fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    /// What a warning is known by, whichever line it moves to.
    pub fn identity(&self) -> String {
        format!("{}: {}", self.code, self.message)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The ending for a message about an unknown name. It is empty if there is no candidate.
pub fn suggestion<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wanted, candidates).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// The candidate that `wanted` is most like.
fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = wanted.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let last_part = candidate.rsplit('.').next().unwrap_or_default();
        let whole = strsim::normalized_damerau_levenshtein(&wanted, &candidate);
        whole.max(0.9 * strsim::normalized_damerau_levenshtein(&wanted, last_part))
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_lines_drop_their_ending() {
        let text = "a\r\n/* é */ oops\r\nb";
        let start = text.find("oops").unwrap();
        let place = Place::new(Path::new("x.frag"), text, start..text.len());
        assert_eq!((place.line, place.column), (2, 9));
        assert_eq!(&place.line_text[place.marked], "oops");
    }

    #[test]
    fn the_nearest_name_may_be_a_member() {
        assert_eq!(nearest("shinines", ["lightColor", "material.shininess"]), Some("material.shininess"));
    }
}
