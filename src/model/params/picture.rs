//! What a sampler reads, and how.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::suggestion;
use crate::base::interface::{Decoding, Filter, Sampling, Wrap, is_pass_name};
use crate::base::paths::file_name;
use crate::model::scene::textures::Texture;

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// Whatever suits its role and the part being drawn.
    Auto,
    BuiltIn(Texture),
    File(PathBuf),
    /// What the pass of this name has drawn, or the keyboard.
    Pass(String),
}

impl Picture {
    /// Reads `auto`, the name of a pass or of a built-in texture, or else a path from `folder`.
    pub fn named(name: &str, folder: &Path) -> Self {
        if name == "auto" {
            Self::Auto
        } else if is_pass_name(name) {
            Self::Pass(name.into())
        } else {
            name.parse().map_or_else(|_| Self::File(folder.join(name)), Self::BuiltIn)
        }
    }

    /// What may have been meant, where a name was taken for a file that is not there.
    pub fn hint(missing: &Path) -> Option<String> {
        let name = file_name(missing);
        if let Some((_, word)) = name.rsplit_once(',').filter(|(_, word)| !word.contains('.')) {
            let wraps = Options::WRAPS.map(|wrap| wrap.to_string());
            let filters = Options::FILTERS.map(|filter| filter.to_string());
            let words = wraps.iter().chain(&filters).map(String::as_str).chain(["flip", "srgb"]);
            return Some(format!("there is no option `{}`{}", word.trim(), suggestion(word.trim(), words)));
        }
        let names: Vec<String> = Texture::all().map(|texture| texture.to_string()).collect();
        let near = suggestion(&name, names.iter().map(String::as_str));
        (!name.contains('.')).then(|| format!("there is no built-in texture `{name}` either{near}"))
    }

    pub fn label(&self) -> String {
        match self {
            Self::Auto => "auto".into(),
            Self::Pass(name) => name.clone(),
            Self::BuiltIn(texture) => texture.to_string(),
            Self::File(path) => file_name(path),
        }
    }
}

/// What the user has said about how to read a picture. Options follow its name, as in `wall.png, clamp, srgb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub wrap: Option<Wrap>,
    pub filter: Option<Filter>,
    pub flip: bool,
    pub srgb: bool,
}

impl Options {
    pub const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
    pub const FILTERS: [Filter; 3] = [Filter::Mipmap, Filter::Linear, Filter::Nearest];

    /// The options at the end of `text`, and the name before them. Of two that disagree, the later counts.
    pub fn split(mut text: &str) -> (&str, Self) {
        let mut options = Self::default();
        while let Some((before, word)) = text.rsplit_once(',') {
            match word.trim() {
                "flip" => options.flip = true,
                "srgb" => options.srgb = true,
                word if let Ok(wrap) = word.parse() => options.wrap = options.wrap.or(Some(wrap)),
                word if let Ok(filter) = word.parse() => options.filter = options.filter.or(Some(filter)),
                _ => break,
            }
            text = before.trim_end();
        }
        (text, options)
    }

    pub fn over(self, usual: Sampling) -> Sampling {
        Sampling {
            wrap: self.wrap.map_or(usual.wrap, |wrap| [wrap; 2]),
            filter: self.filter.unwrap_or(usual.filter),
            decoding: Decoding { flip: self.flip, srgb: self.srgb, ..usual.decoding },
        }
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(wrap) = self.wrap {
            write!(f, ", {wrap}")?;
        }
        if let Some(filter) = self.filter {
            write!(f, ", {filter}")?;
        }
        if self.flip {
            f.write_str(", flip")?;
        }
        if self.srgb {
            f.write_str(", srgb")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_in_a_name_is_no_option() {
        let (name, options) = Options::split("red, white.png,srgb , nearest");
        assert_eq!((name, options.to_string()), ("red, white.png", ", nearest, srgb".into()));
    }
}
