//! The colours of GLSL's words.

use std::ops::Range;

use egui::Color32;

use crate::base::interface::Type;
use crate::lang::glsl::token::{TokenKind, Tokens, text_at};
use crate::shell::ui::theme::Palette;

const KEYWORDS: &str = "if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|in|out|inout|uniform|\
    attribute|varying|layout|flat|void|true|false|precision";

/// The coloured spans of a text, in its order.
pub type Colors = Vec<(Range<usize>, Color32)>;

pub fn highlight(text: &str, palette: &Palette) -> Colors {
    let tokens = Tokens::new(text);
    let mut colors = Colors::new();
    for (at, token) in tokens.code.iter().enumerate() {
        let color = match token.kind {
            TokenKind::Number => palette.number,
            TokenKind::Word if Type::named(token.text).is_some() => palette.ty,
            TokenKind::Word if crate::lang::glsl::name::is_one_of(token.text, KEYWORDS) => palette.keyword,
            TokenKind::Word if text_at(&tokens.code, at + 1) == "(" => palette.call,
            _ => continue,
        };
        colors.push((token.span(), color));
    }
    for directive in &tokens.directives {
        let end = directive.arguments.first().map_or(directive.span.end, |first| first.start);
        colors.push((directive.span.start..end, palette.keyword));
    }
    for comment in &tokens.comments {
        colors.push((comment.span(), palette.comment));
    }
    colors.sort_by_key(|(span, _)| span.start);
    colors
}
