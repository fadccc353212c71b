//! A change to the user's files that mends a fault.

use std::ops::Range;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fix {
    pub edits: Vec<Edit>,
    pub hunks: Vec<Hunk>,
}

/// Replaces some of the text of a file on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub file: PathBuf,
    /// It stands for the bytes that the file had when the edit was made for it.
    pub content_hash: u64,
    pub span: Range<usize>,
    /// The line and the column of each end of the span. They count from 1, and columns count characters.
    pub ends: [[usize; 2]; 2],
    pub text: String,
}

/// Whole lines, as they are and as a fix leaves them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub before: String,
    pub after: String,
}

impl Fix {
    /// Each changed line, after `-` or `+`.
    pub fn diff(&self) -> Vec<(char, &str)> {
        let mut lines = Vec::new();
        for Hunk { before, after } in &self.hunks {
            for (sign, text) in [('-', before), ('+', after)] {
                lines.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| (sign, line)));
            }
        }
        lines
    }

    /// Whether the two can be applied together, each as it has been proved.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let are_apart = |a: &Edit, b: &Edit| a.file != b.file || a.span.end < b.span.start || b.span.end < a.span.start;
        self.edits.iter().all(|own| other.edits.iter().all(|theirs| are_apart(own, theirs)))
    }
}
