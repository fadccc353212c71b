//! Text that remembers where each of its bytes came from. `#line` cannot do this job: drivers disagree about it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::File;
use crate::base::diagnostic::{Edit, Fix, Hunk, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// Sorts splices by the files on disk that they are written in. One that comes twice, as from an include, is made once.
pub fn on_disk<'f>(splices: impl IntoIterator<Item = &'f (Arc<File>, Splice)>) -> Vec<(&'f File, Vec<Splice>)> {
    let mut by_file: BTreeMap<&Path, (&File, Vec<Splice>)> = BTreeMap::new();
    for (file, splice) in splices {
        let (host, span) = file.on_disk(splice.span.clone());
        let (_, own) = by_file.entry(&host.path).or_insert((host, Vec::new()));
        let splice = Splice::new(span, &splice.text);
        if !own.contains(&splice) {
            own.push(splice);
        }
    }
    by_file.into_values().collect()
}

/// The text of each file on disk that the splices change, with the changes made.
pub fn edited_texts<'f>(splices: impl IntoIterator<Item = &'f (Arc<File>, Splice)>) -> BTreeMap<PathBuf, String> {
    let edited = |(file, splices): (&File, _)| (file.path.clone(), Text::generated(&file.text).spliced(splices).text);
    on_disk(splices).into_iter().map(edited).collect()
}

/// The splices as a fix to the files on disk.
pub fn fix_of(splices: &[(Arc<File>, Splice)]) -> Fix {
    let mut fix = Fix::default();
    for (file, mut own) in on_disk(splices) {
        own.sort_by_key(|splice| splice.span.start);
        let line = |offset| file.line_of(offset);
        for group in own.chunk_by(|earlier, later| line(earlier.span.end) >= line(later.span.start)) {
            let start = file.line_starts()[line(group[0].span.start) - 1];
            let last_line = line(group[group.len() - 1].span.end);
            let before = &file.text[start..file.line_starts().get(last_line).copied().unwrap_or(file.text.len())];
            let moved = |own: &Splice| Splice::new(own.span.start - start..own.span.end - start, &own.text);
            let after = Text::generated(before).spliced(group.iter().map(moved).collect()).text;
            fix.hunks.push(Hunk { before: before.into(), after });
        }
        for Splice { span, text } in own {
            let ends = [span.start, span.end].map(|at| file.place(at..at)).map(|place| [place.line, place.column]);
            fix.edits.push(Edit { file: file.path.clone(), content_hash: file.content_hash(), span, ends, text });
        }
    }
    fix
}

/// Some bytes of a user's file. Unlike a [`Place`], it costs nothing until it is shown.
#[derive(Clone, Debug)]
pub struct Spot {
    pub file: Arc<File>,
    pub span: Range<usize>,
}

impl Spot {
    pub fn line(&self) -> usize {
        self.file.line_of(self.span.start)
    }

    pub fn place(&self) -> Place {
        self.file.place(self.span.clone())
    }
}

#[derive(Clone, Debug)]
enum Origin {
    /// Byte for byte, from this offset on.
    Copied(Arc<File>, usize),
    /// Stands in for these bytes.
    Replaced(Arc<File>, Range<usize>),
    Generated,
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    text: String,
    /// Where each stretch starts, in order.
    stretches: Vec<(usize, Origin)>,
}

impl Text {
    pub fn generated(text: &str) -> Self {
        let mut all = Self::default();
        all.push_generated(text);
        all
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn push(&mut self, text: &str, origin: Origin) {
        if !text.is_empty() {
            self.stretches.push((self.text.len(), origin));
            self.text += text;
        }
    }

    pub fn push_generated(&mut self, text: &str) {
        self.push(text, Origin::Generated);
    }

    pub fn push_copy(&mut self, file: &Arc<File>, span: Range<usize>) {
        self.push(&file.text[span.clone()], Origin::Copied(Arc::clone(file), span.start));
    }

    pub fn push_replacement(&mut self, text: &str, file: &Arc<File>, span: Range<usize>) {
        self.push(text, Origin::Replaced(Arc::clone(file), span));
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        let mut all = self.clone();
        all.push_generated("\n");
        all.push_part_of(other, 0..other.text.len());
        all
    }

    pub(super) fn push_part_of(&mut self, other: &Self, span: Range<usize>) {
        for (index, (start, origin)) in other.stretches.iter().enumerate().skip(other.stretch_at(span.start)) {
            if *start >= span.end {
                break;
            }
            let from = span.start.max(*start);
            let to = other.stretches.get(index + 1).map_or(span.end, |next| next.0.min(span.end));
            let origin = match origin {
                Origin::Copied(file, offset) => Origin::Copied(Arc::clone(file), offset + from - start),
                other => other.clone(),
            };
            self.push(&other.text[from..to], origin);
        }
    }

    fn stretch_at(&self, offset: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.0 <= offset).saturating_sub(1)
    }

    /// Splices at one place keep their order. One that overlaps an earlier one is dropped.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|splice| (splice.span.start, !splice.span.is_empty()));
        let mut result = Self::default();
        let mut at = 0;
        for Splice { span, text } in splices {
            if span.start < at {
                continue;
            }
            result.push_part_of(self, at..span.start);
            at = span.end;
            match self.origin(span.clone()).filter(|_| !span.is_empty()) {
                Some((file, span)) => result.push_replacement(&text, file, span),
                None => result.push_generated(&text),
            }
        }
        result.push_part_of(self, at..self.text.len());
        result
    }

    /// The bytes of a user's file that `span` stands for.
    pub fn origin(&self, span: Range<usize>) -> Option<(&Arc<File>, Range<usize>)> {
        match self.stretches.get(self.stretch_at(span.start))? {
            (start, Origin::Copied(file, offset)) => {
                let from = file.text.len().min(offset + span.start - start);
                Some((file, from..file.text.len().min(from + span.len())))
            }
            (_, Origin::Replaced(file, span)) => Some((file, span.clone())),
            (_, Origin::Generated) => None,
        }
    }

    /// Where a byte of a user's file, or the end of a stretch of it, is in this text. `is_it` picks the file.
    pub fn offset_of(&self, is_it: impl Fn(&File) -> bool, offset: usize) -> Option<usize> {
        self.stretches.iter().enumerate().find_map(|(index, (start, origin))| {
            let Origin::Copied(file, from) = origin else { return None };
            let end = self.stretches.get(index + 1).map_or(self.text.len(), |next| next.0);
            let own = start + offset.checked_sub(*from)?;
            (own <= end && is_it(file)).then_some(own)
        })
    }

    /// As [`Text::origin`], only for text that is still exactly as the user wrote it.
    pub fn verbatim(&self, span: Range<usize>) -> Option<(&Arc<File>, Range<usize>)> {
        self.origin(span.clone()).filter(|(file, own)| file.text.get(own.clone()) == self.text.get(span))
    }

    pub fn spot(&self, span: Range<usize>) -> Option<Spot> {
        self.origin(span).map(|(file, span)| Spot { file: Arc::clone(file), span })
    }

    /// As [`Text::spot`], for a span whose ends may lie in different stretches, as around a name that we have replaced.
    pub fn whole_spot(&self, span: Range<usize>) -> Option<Spot> {
        let (file, first) = self.origin(span.start..span.start + 1)?;
        let (last_file, last) = self.origin(span.end.checked_sub(1)?..span.end)?;
        let span = first.start..last.end;
        (Arc::ptr_eq(file, last_file) && file.text.get(span.clone()).is_some())
            .then(|| Spot { file: Arc::clone(file), span })
    }

    pub fn place(&self, span: Range<usize>) -> Option<Place> {
        self.spot(span).map(|spot| spot.place())
    }

    /// The files that it is made of, in order of appearance and with repeats.
    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.stretches
            .iter()
            .filter_map(|stretch| if let Origin::Copied(file, _) = &stretch.1 { Some(file) } else { None })
    }
}
