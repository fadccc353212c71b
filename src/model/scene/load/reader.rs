//! Reads a model's file and those that it names, and keeps note of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::interface::Image;
use crate::base::paths::file_name;
use crate::lang::source::open_at_most;
use crate::model::scene::{images, left_out};

const MOST_BYTES: u64 = 2 << 30;
/// All of a model's images together may have this many texels.
const MOST_TEXELS: usize = 1 << 29;
/// A warning names no more than this many of the things that were left out of one file.
const MOST_NAMED: usize = 20;

/// Shared with the thread that loads.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// The share that has been read, from 0 to 1, of the bytes that are known of so far.
    pub fn share(&self) -> Option<f32> {
        let total = Some(self.total.load(Relaxed)).filter(|total| *total > 0)?;
        Some(self.done.load(Relaxed) as f32 / total as f32)
    }

    pub(super) fn expect(&self, bytes: u64) {
        self.total.fetch_add(bytes, Relaxed);
    }

    pub(super) fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }
}

struct Counted<'c>(std::fs::File, &'c Progress);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.advance(count as u64))
    }
}

pub struct Reader<'r> {
    pub path: &'r Path,
    pub progress: &'r Progress,
    pub warnings: Vec<Diagnostic>,
    pub files: BTreeSet<PathBuf>,
    images: BTreeMap<String, Option<Arc<Image>>>,
    /// What each file has that is not shown.
    left_out: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl<'r> Reader<'r> {
    pub fn new(path: &'r Path, progress: &'r Progress) -> Self {
        Self {
            path,
            progress,
            warnings: Vec::new(),
            files: BTreeSet::new(),
            images: BTreeMap::new(),
            left_out: BTreeMap::new(),
        }
    }

    pub fn fault(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::about(self.path, Code::BadModel, cause)
    }

    /// `fault` is no reason to refuse the model.
    pub fn do_without(&mut self, fault: Diagnostic) {
        let help = format!("{} is shown without it", file_name(self.path));
        let warning = Diagnostic { severity: Severity::Warning, ..fault.with_help(help) };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Notes something in the model's own file that is not shown.
    pub fn leave_out(&mut self, what: impl Into<String>) {
        self.leave_out_of(self.path, what);
    }

    pub fn leave_out_of(&mut self, file: &Path, what: impl Into<String>) {
        let names = self.left_out.entry(file.to_owned()).or_default();
        if names.len() <= MOST_NAMED {
            names.insert(what.into());
        }
    }

    /// A list for a message.
    pub fn left_out_of(&self, file: &Path) -> Option<String> {
        let names = self.left_out.get(file)?;
        let mut listed: Vec<&str> = names.iter().take(MOST_NAMED).map(String::as_str).collect();
        if names.len() > MOST_NAMED {
            listed.push("and more");
        }
        Some(listed.join(", "))
    }

    /// Adds one warning for each file of which something was left out.
    pub fn report_left_out(&mut self) {
        for file in self.left_out.keys() {
            self.warnings.extend(self.left_out_of(file).map(|list| left_out(file, &list)));
        }
    }

    /// Opens a file, and returns its length too.
    pub fn open(&self, path: &Path) -> Result<(impl BufRead + use<'r>, usize), Diagnostic> {
        let (file, length) = open_at_most(path, MOST_BYTES).map_err(|error| Diagnostic::unreadable(path, &error))?;
        self.progress.expect(length);
        Ok((BufReader::with_capacity(1 << 16, Counted(file, self.progress)), length as usize))
    }

    pub fn text(&self, path: &Path) -> Result<impl BufRead + use<'r>, Diagnostic> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
        Ok(BufReader::with_capacity(1 << 16, decoder.build(self.open(path)?.0)))
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let (mut file, length) = self.open(path)?;
        let mut bytes = vec![0; length];
        file.read_exact(&mut bytes).map(|()| bytes).map_err(|error| Diagnostic::unreadable(path, &error))
    }

    /// The file that `name` means in the file `from`. Models keep the paths of the machine that they were made on, so
    /// one that leads nowhere is also looked for beside `from`, and in any letter case.
    pub fn locate(&mut self, from: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
        let slashed = name.replace('\\', "/");
        let home = from.parent().unwrap_or(Path::new(""));
        // Windows opens `//host/share` and `/??/UNC/host/share` over the network.
        if slashed.starts_with("//") || slashed.starts_with("/??/") || slashed.contains("://") {
            return Err(Diagnostic::about(
                from,
                Code::BadModel,
                format!("`{name}` is on a network, which relight never uses"),
            ));
        }
        let written: PathBuf = home.join(&slashed).components().collect();
        let beside = || in_any_case(home, Path::new(written.file_name()?));
        let found = if written.exists() { None } else { in_any_case(home, Path::new(&slashed)).or_else(beside) };
        let path = found.unwrap_or(written);
        self.files.insert(path.clone());
        Ok(path)
    }

    pub fn image_file(&mut self, from: &Path, name: &str) -> Option<Arc<Image>> {
        let path = self.locate(from, name).map_err(|fault| self.do_without(fault)).ok()?;
        self.image(&path.to_string_lossy(), |reader| images::load_with_warnings(&path, &mut reader.warnings))
    }

    /// Each `key` is loaded once. An image that fails is a warning.
    pub fn image(
        &mut self,
        key: &str,
        load: impl FnOnce(&mut Self) -> Result<Image, Diagnostic>,
    ) -> Option<Arc<Image>> {
        if !self.images.contains_key(key) {
            let is_full = self.images.values().flatten().map(|image| image.size.area()).sum::<usize>() >= MOST_TEXELS;
            let cause = format!("its images have more than the limit of {} million pixels", MOST_TEXELS >> 20);
            let loaded = if is_full { Err(Diagnostic::about(self.path, Code::Limit, cause)) } else { load(self) };
            let image = loaded.map(Arc::new).map_err(|fault| self.do_without(fault)).ok();
            self.images.insert(key.into(), image);
        }
        self.images.get(key)?.clone()
    }
}

/// Follows `path` from `folder`, as a system that ignores letter case would.
fn in_any_case(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut found = folder.to_owned();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let listing =
            std::fs::read_dir(&found).inspect_err(|error| log::debug!("cannot list {}: {error}", found.display()));
        let mut entries = listing.ok()?.flatten();
        found = entries.find(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)?.path();
    }
    Some(found.components().collect())
}
