//! The files that are run on the finished scene: `name.post.frag`, or `name.post1.frag`, `name.post2.frag` and so on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{File, Files};
use crate::base::diagnostic::Diagnostic;

pub const MOST_POSTS: usize = 16;

/// If `path` is such a file, the shader that it is named after.
pub fn owner(path: &Path) -> Option<PathBuf> {
    let stem = Path::new(path.file_stem()?);
    let number = stem.extension()?.to_str()?.strip_prefix("post")?;
    let owner = path.with_file_name(stem.file_stem()?).with_added_extension(path.extension()?);
    number.bytes().all(|byte| byte.is_ascii_digit()).then_some(owner)
}

/// Those of `main`, in order. The first that is missing is watched for.
pub fn beside(files: &mut Files, main: &Path) -> Result<Vec<Arc<File>>, Diagnostic> {
    let path = |number: &str| {
        main.with_extension(format!("post{number}")).with_added_extension(main.extension().unwrap_or_default())
    };
    let mut found: Vec<_> = files.find(&path(""))?.into_iter().collect();
    // `post` may be followed by `post2`.
    for number in 1..=MOST_POSTS + 1 {
        match files.find(&path(&number.to_string()))? {
            Some(file) => found.push(file),
            None if number > found.len() => break,
            None => {}
        }
    }
    Ok(found)
}
