//! The files that are run on the finished scene: `name.post.frag`, or `name.post1.frag`, `name.post2.frag` and so on.
//! Those that run before a lighting pass are named in the same way, with `pre`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{File, Files};
use super::include;
use super::text::Text;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::paths::file_name;

const MOST_POSTS: usize = 16;

/// The paths that the user gave, sorted into those of the shader and those of post-processing files.
pub struct Paths {
    pub shader: Vec<PathBuf>,
    /// If there are none, those beside the shader are used.
    posts: Vec<PathBuf>,
    /// The post-processing file that was given in place of its shader.
    stand_in: Option<PathBuf>,
}

impl Paths {
    pub fn sort(paths: &[PathBuf]) -> Self {
        let (shader, posts): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| owner(path).is_none());
        if shader.is_empty()
            && let Some(post) = posts.first()
        {
            return Self { shader: owner(post).into_iter().collect(), posts: Vec::new(), stand_in: Some(post.clone()) };
        }
        Self { shader, posts, stand_in: None }
    }

    /// If the shader is missing and the user never named it, this adds to `fault` why it was looked for.
    pub fn explain(&self, files: &mut Files, fault: Diagnostic) -> Diagnostic {
        let Some(post) = &self.stand_in else { return fault };
        let is_missing = self.shader.iter().any(|path| matches!(files.find(path), Ok(None)));
        if !is_missing {
            return fault;
        }
        let name = file_name(post);
        fault.with_help(format!("{name} runs on the picture of that shader, or of one that you name with it"))
    }

    /// The text of each post-processing file of the shader `main`, in order.
    pub fn read_posts(&self, files: &mut Files, main: &Path, folders: &[PathBuf]) -> Result<Vec<Text>, Diagnostic> {
        let posts = if self.posts.is_empty() {
            beside(files, main, "post")?
        } else {
            self.posts.iter().map(|path| files.open(path)).collect::<Result<_, _>>()?
        };
        if posts.len() > MOST_POSTS {
            let cause = format!("it has more than the limit of {MOST_POSTS} post-processing files");
            return Err(Diagnostic::about(main, Code::Limit, cause));
        }
        let mut texts = Vec::new();
        for file in posts {
            let whole = 0..file.text.len();
            texts.push(include::expand(files, &[(file, whole)], include::Search::in_folders(folders))?);
        }
        Ok(texts)
    }
}

/// If `path` is such a file, the shader that it is named after.
pub fn owner(path: &Path) -> Option<PathBuf> {
    owner_of_kind(path, "post")
}

/// Whether a file is one of the passes of another shader, by its name.
pub fn is_lesser_pass(path: &Path) -> bool {
    owner(path).or_else(|| owner_of_kind(path, "pre")).is_some()
}

/// `kind` is `pre` or `post`.
pub fn owner_of_kind(path: &Path, kind: &str) -> Option<PathBuf> {
    let stem = Path::new(path.file_stem()?);
    let number = stem.extension()?.to_str()?.strip_prefix(kind)?;
    let owner = path.with_file_name(stem.file_stem()?).with_added_extension(path.extension()?);
    number.bytes().all(|byte| byte.is_ascii_digit()).then_some(owner)
}

/// The files of `main` whose kind is `pre` or `post`, in order. The first that is missing is watched for.
pub fn beside(files: &mut Files, main: &Path, kind: &str) -> Result<Vec<Arc<File>>, Diagnostic> {
    let path = |number: &str| {
        main.with_extension(format!("{kind}{number}")).with_added_extension(main.extension().unwrap_or_default())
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
