//! An identifier as the words that it is made of: `u_lightPosWS` is "light", "pos", "ws".

use std::sync::LazyLock;

/// Names written without capitals or underscores are cut into these, when they fit whole.
const GLUED: &str = "ambient angle atten attenuation cam camera color colour cone coord coords count cut cutoff diff \
    diffuse dir direction eye frag inner intensity inv inverse light lights map mat matrix model norm normal num obj \
    object outer point pos position proj projection shadow space spec specular spot sun tex texture uv vec vector vert \
    vertex view world";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(Vec<String>);

impl Name {
    pub fn new(identifier: &str) -> Self {
        let bytes = identifier.as_bytes();
        let mut words = Vec::new();
        let mut start = 0;
        for end in 1..=bytes.len() {
            let last = bytes[end - 1];
            let next = bytes.get(end);
            let after = bytes.get(end + 1);
            let goes_on = next.is_some_and(|next| {
                let starts_word = next.is_ascii_uppercase()
                    && (last.is_ascii_lowercase() || after.is_some_and(u8::is_ascii_lowercase));
                (last.is_ascii_alphabetic() && next.is_ascii_alphabetic() && !starts_word)
                    || (last.is_ascii_digit() && next.is_ascii_digit())
            });
            if !goes_on {
                if last.is_ascii_alphanumeric() {
                    let word = identifier[start..end].to_ascii_lowercase();
                    words.extend(unglue(&word).unwrap_or_else(|| vec![word]));
                }
                start = end;
            }
        }
        Self(words)
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether any word is one of `choices`: `"pos|loc*"` matches "pos", "loc" and "location".
    pub fn has(&self, choices: &str) -> bool {
        self.words().any(|word| is_one_of(word, choices))
    }

    /// Whether every group of choices, separated by spaces, is matched. A group that starts with `!` must not be.
    pub fn fits(&self, groups: &str) -> bool {
        groups
            .split_whitespace()
            .all(|group| group.strip_prefix('!').map_or_else(|| self.has(group), |group| !self.has(group)))
    }

    /// The first row of `table` that fits.
    pub fn look_up<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(groups, _)| self.fits(groups)).map(|row| row.1)
    }
}

pub fn is_one_of(word: &str, choices: &str) -> bool {
    let word = word.as_bytes();
    choices.as_bytes().split(|&byte| byte == b'|').any(|choice| match choice {
        [stem @ .., b'*'] => word.starts_with(stem),
        _ => word == choice,
    })
}

fn unglue(word: &str) -> Option<Vec<String>> {
    /// Three known words are plenty, and keep the search short.
    fn cut(word: &str, most: usize) -> Option<Vec<String>> {
        if word.is_empty() || most == 0 {
            return word.is_empty().then(Vec::new);
        }
        static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| GLUED.rsplit(' ').collect());
        let mut starts =
            KNOWN.iter().copied().filter(|known| known.as_bytes()[0] == word.as_bytes()[0] && word.starts_with(known));
        starts.find_map(|known| Some([vec![known.to_owned()], cut(&word[known.len()..], most - 1)?].concat()))
    }
    if word.len() > 5 { cut(word, 3) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fall_into_words() {
        for (identifier, words) in [
            ("u_lightPosWS", "u light pos ws"),
            ("uMVPMatrix", "u mvp matrix"),
            ("lights[].cutOff2", "lights cut off 2"),
            ("modelviewproj", "model view proj"),
            ("vertex", "vertex"),
        ] {
            assert_eq!(Name::new(identifier).0.join(" "), words);
        }
    }

    #[test]
    fn tex_does_not_occur_inside_vertex() {
        assert!(Name::new("vertexPosition").fits("pos* !tex*"));
    }
}
