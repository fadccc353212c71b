//! A lesson is a Markdown file beside a shader, with the same stem. The shader is the starter of its task, and
//! `<stem>.solution.<extension>` is the solution.

use std::io;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::base::diagnostic::Diagnostic;
use crate::lang::source::{File, read_at_most};

const MOST_BYTES: u64 = 1 << 20;
const SOLUTION: &str = "solution";

#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub blocks: Vec<Block>,
    pub solution: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading {
        is_title: bool,
        text: String,
    },
    Paragraph(Vec<Span>),
    /// An item of a list, with its bullet or its number.
    Item(String, Vec<Span>),
    Code(String),
    /// A paragraph that is only a link to another shader, with the link's text.
    Link(String, PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_code: bool,
    pub is_strong: bool,
}

impl Lesson {
    pub fn path_for(shader: &Path) -> PathBuf {
        shader.with_extension("md")
    }

    pub fn solution_for(shader: &Path) -> PathBuf {
        shader.with_extension(SOLUTION).with_added_extension(shader.extension().unwrap_or_default())
    }

    pub fn is_solution(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.to_string_lossy().split('.').skip(1).any(|word| word == SOLUTION))
    }

    /// It is `None` if the shader has no lesson.
    pub fn beside(shader: &Path) -> Result<Option<Self>, Diagnostic> {
        let path = Self::path_for(shader);
        let file = match read_at_most(&path, MOST_BYTES) {
            Ok(bytes) => File::new(&path, bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(Diagnostic::unreadable(&path, &error)),
        };
        let blocks = blocks(&file.text, shader.parent().unwrap_or(shader));
        Ok(Some(Self { blocks, solution: Some(Self::solution_for(shader)).filter(|path| path.is_file()) }))
    }
}

/// Links lead from `folder`.
fn blocks(markdown: &str, folder: &Path) -> Vec<Block> {
    let mut reader = Reader::default();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) => reader.add(&text, false),
            Event::Code(text) => reader.add(&text, true),
            Event::SoftBreak => reader.add(" ", false),
            Event::HardBreak => reader.add("\n", false),
            Event::Start(Tag::Strong | Tag::Emphasis) => reader.strength += 1,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => reader.strength -= 1,
            Event::Start(Tag::Link { dest_url, .. }) if reader.spans.is_empty() && !dest_url.contains(':') => {
                let name = percent_encoding::percent_decode_str(&dest_url).decode_utf8_lossy();
                reader.link = Some(folder.join(&*name));
            }
            Event::End(TagEnd::Link) => reader.spans_in_link = reader.spans.len(),
            Event::Start(Tag::List(first)) => {
                reader.end_paragraph();
                reader.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => _ = reader.lists.pop(),
            Event::Start(Tag::Item) => reader.start_item(),
            Event::End(TagEnd::Paragraph | TagEnd::Item) => reader.end_paragraph(),
            Event::End(TagEnd::Heading(level)) => {
                let text = reader.take_text();
                reader.blocks.push(Block::Heading { is_title: level as usize == 1, text });
            }
            Event::End(TagEnd::CodeBlock) => {
                let text = reader.take_text();
                reader.blocks.push(Block::Code(text.trim_end().into()));
            }
            _ => {}
        }
    }
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// These make up the block that is being read.
    spans: Vec<Span>,
    /// The file that the block starts with a link to, and how many spans that link has.
    link: Option<PathBuf>,
    spans_in_link: usize,
    bullet: Option<String>,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    strength: usize,
}

impl Reader {
    fn add(&mut self, text: &str, is_code: bool) {
        self.spans.push(Span { text: text.into(), is_code, is_strong: self.strength > 0 });
    }

    fn take_text(&mut self) -> String {
        self.link = None;
        self.spans.drain(..).map(|span| span.text).collect()
    }

    fn start_item(&mut self) {
        self.bullet = Some(match self.lists.last_mut() {
            Some(Some(next)) => {
                *next += 1;
                format!("{}.", *next - 1)
            }
            _ => "•".into(),
        });
    }

    fn end_paragraph(&mut self) {
        if self.spans.is_empty() {
            return;
        }
        let link = self.link.take().filter(|_| self.spans_in_link == self.spans.len());
        let block = match (link, self.bullet.take()) {
            (Some(path), _) => Block::Link(self.take_text(), path),
            (None, Some(bullet)) => Block::Item(bullet, std::mem::take(&mut self.spans)),
            (None, None) => Block::Paragraph(std::mem::take(&mut self.spans)),
        };
        self.blocks.push(block);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_link_that_stands_alone_and_stays_on_this_machine_is_a_button() {
        let found = blocks("[Next](a%20b.frag)\n\n[See](c.frag) too\n\n[Web](https://a.b/c.frag)", Path::new("in"));
        assert_eq!(found[0], Block::Link("Next".into(), "in/a b.frag".into()));
        assert!(matches!(found[1..], [Block::Paragraph(_), Block::Paragraph(_)]));
    }
}
