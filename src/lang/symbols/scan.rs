//! Finds each declaration and its scope by tokens alone, so that it works on text that is being typed.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lang::glsl::token::{Token, Tokens, nesting, text_at, text_before};
use crate::lang::rewrite::is_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    /// A function with no body.
    Prototype,
    Struct,
    Member,
    Local,
    /// What a stage takes from the one before it.
    Input,
    Output,
    Global,
    Macro,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// A function's is that of its result.
    pub ty: String,
    /// The struct or the block that it is a member of.
    pub owner: Option<String>,
    /// The bytes of its name.
    pub span: Range<usize>,
    /// The bytes in which it can be named on its own.
    pub scope: Range<usize>,
    /// Its qualifiers, its type and its name, and a function's parameters.
    pub declaration: String,
    /// Where a function or a struct ends. Anything else ends with its name.
    pub end: usize,
}

const STORAGE: [&str; 7] = ["const", "uniform", "in", "out", "inout", "varying", "attribute"];

/// A pair of braces that the scan is inside.
struct Braces<'a> {
    close: usize,
    /// It is there if they hold the members of a struct or a block.
    record: Option<&'a str>,
    /// They are those of a block with no instance name, whose members stand for themselves.
    is_bare_block: bool,
}

struct Scanner<'t, 'a> {
    code: &'t [Token<'a>],
    length: usize,
    /// For each `{`, the index of its `}`. Other brackets are not counted, since they are often open while typing.
    partners: Vec<usize>,
    types: FxHashSet<&'a str>,
    open: Vec<Braces<'a>>,
    /// The type of the list of declarators that is being read, and how many brackets are open in that list.
    list: Option<(&'a str, i32)>,
    /// The index of the token that ends the function whose parameters are being read.
    function_end: Option<usize>,
    storage: &'a str,
    symbols: Vec<Symbol>,
}

pub fn scan(text: &str) -> Vec<Symbol> {
    let tokens = Tokens::new(text);
    let code = &tokens.code[..];
    let mut partners = vec![code.len(); code.len()];
    let mut opened = Vec::new();
    for (at, token) in code.iter().enumerate() {
        if token.text == "{" {
            opened.push(at);
        } else if let Some(open) = opened.pop_if(|_| token.text == "}") {
            partners[open] = at;
        }
    }
    let mut scanner = Scanner {
        code,
        length: text.len(),
        partners,
        types: FxHashSet::from_iter(["void"]),
        open: Vec::new(),
        list: None,
        function_end: None,
        storage: "",
        symbols: Vec::new(),
    };
    for define in tokens.named("define") {
        let Some(name) = define.arguments.first() else { continue };
        if is_type(text_at(&define.arguments, 1)) && define.arguments.len() == 2 {
            scanner.types.insert(name.text);
        }
        scanner.add(name, SymbolKind::Macro, "", text.len()).declaration = text[define.span.clone()].into();
    }
    for at in 0..code.len() {
        scanner.step(at);
    }
    scanner.symbols
}

impl<'a> Scanner<'_, 'a> {
    fn end_of(&self, index: usize) -> usize {
        self.code.get(index).map_or(self.length, Token::end)
    }

    fn add(&mut self, name: &Token, kind: SymbolKind, ty: &str, scope_end: usize) -> &mut Symbol {
        let declaration = format!("{} {ty} {}", self.storage, name.text).trim().into();
        let (span, scope) = (name.span(), name.start..scope_end);
        let symbol = Symbol {
            name: name.text.into(),
            kind,
            ty: ty.into(),
            owner: None,
            span,
            scope,
            declaration,
            end: name.end(),
        };
        self.symbols.push_mut(symbol)
    }

    fn step(&mut self, at: usize) {
        let token = self.code[at];
        let before = text_before(self.code, at);
        match token.text {
            "{" => self.enter(at),
            "}" => self.list = self.open.pop().and_then(|braces| braces.record).map(|record| (record, 0)),
            ";" => {
                self.list = None;
                self.function_end = None;
                self.storage = "";
            }
            "," if self.function_end.is_some() => self.storage = "",
            word if STORAGE.contains(&word) => self.storage = word,
            _ if !token.is_word() => {
                let list = self.list.map(|(ty, depth)| (ty, depth + nesting(&token)));
                self.list = list.filter(|(_, depth)| *depth >= 0);
            }
            word if is_type(word) || self.types.contains(word) => {}
            _ if is_type(before) || self.types.contains(before) => self.declare(at, before),
            _ => {
                if let Some((ty, 0)) = self.list.filter(|_| matches!(before, "," | "}") && self.function_end.is_none())
                {
                    self.declare(at, ty);
                }
            }
        }
    }

    fn enter(&mut self, at: usize) {
        let close = self.partners[at];
        let name = at.checked_sub(1).map(|before| self.code[before]).filter(Token::is_word);
        let is_struct = text_at(self.code, at.wrapping_sub(2)) == "struct";
        let name = name.filter(|_| is_struct || (self.open.is_empty() && self.function_end.is_none()));
        if let Some(name) = name {
            self.types.insert(name.text);
            let end = self.end_of(close);
            self.add(&name, SymbolKind::Struct, if is_struct { "struct" } else { "block" }, self.length).end = end;
        }
        let is_bare_block = !is_struct && text_at(self.code, close + 1) == ";";
        self.open.push(Braces { close, record: name.map(|name| name.text), is_bare_block });
        self.list = None;
        self.function_end = None;
        self.storage = "";
    }

    fn declare(&mut self, at: usize, ty: &'a str) {
        let name = self.code[at];
        if text_at(self.code, at + 1) == "(" {
            if self.open.is_empty() {
                self.declare_function(at, ty);
            }
            return;
        }
        self.list = Some((ty, 0));
        match (self.function_end, self.open.last()) {
            (Some(end), _) => _ = self.add(&name, SymbolKind::Local, ty, self.end_of(end)),
            (None, Some(&Braces { record: Some(record), is_bare_block, .. })) => {
                let scope_end = if is_bare_block { self.length } else { name.end() };
                self.add(&name, SymbolKind::Member, ty, scope_end).owner = Some(record.into());
            }
            (None, Some(braces)) => _ = self.add(&name, SymbolKind::Local, ty, self.end_of(braces.close)),
            (None, None) => {
                let kind = match self.storage {
                    "in" | "varying" | "attribute" => SymbolKind::Input,
                    "out" => SymbolKind::Output,
                    _ => SymbolKind::Global,
                };
                self.add(&name, kind, ty, self.length);
            }
        }
    }

    fn declare_function(&mut self, at: usize, ty: &str) {
        let after_head =
            (at..self.code.len()).find(|&own| matches!(self.code[own].text, "{" | ";")).unwrap_or(self.code.len());
        let has_body = text_at(self.code, after_head) == "{";
        let last = if has_body { self.partners[after_head] } else { after_head };
        let mut declaration = format!("{ty} ");
        for pair in self.code[at..self.code.len().min(after_head + 1)].windows(2) {
            declaration += pair[0].text;
            if pair[0].text == "," || (pair[0].is_word() && pair[1].is_word()) {
                declaration.push(' ');
            }
        }
        let (name, end) = (self.code[at], self.end_of(last));
        let function =
            self.add(&name, if has_body { SymbolKind::Function } else { SymbolKind::Prototype }, ty, self.length);
        function.declaration = declaration;
        function.end = end;
        self.function_end = Some(last);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_found_around_a_line_that_is_half_typed() {
        let text = "struct L { vec3 at, tint; }; uniform L lamps[2]; in Block { vec2 uv; } given;
            float f(in vec3 n, L lamp) { float a = max(1.0, b), c; lamp. \n sum = dot(n, \n vec3 d; }";
        let found: Vec<String> =
            scan(text).into_iter().map(|own| format!("{:?}: {}", own.kind, own.declaration)).collect();
        let wanted = [
            "Struct: struct L",
            "Member: vec3 at",
            "Member: vec3 tint",
            "Global: uniform L lamps",
            "Struct: in block Block",
            "Member: vec2 uv",
            "Global: Block given",
            "Function: float f(in vec3 n, L lamp)",
            "Local: in vec3 n",
            "Local: L lamp",
            "Local: float a",
            "Local: float c",
            "Local: vec3 d",
        ];
        assert_eq!(found, wanted);
    }
}
