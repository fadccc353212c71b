//! The numbers of a whole program, and the two ways to build it with other values: exactly, with each value written
//! in, or as a uniform variant that reads them from uniforms and so needs no compile when they change.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::declarations_start;
use super::guards::{Guards, Loops};
use crate::base::interface::{ProgramKey, Scalar, Stage};
use crate::lang::glsl::graph::Graph;
use crate::lang::glsl::numbers::{self, Form, Literal};
use crate::lang::glsl::token::Tokens;
use crate::lang::glsl::{Site, Tracked};
use crate::lang::source::{File, Splice, Text};

/// Half of the 1,024 components that every driver gives a stage, so that the shader's own uniforms still fit.
const MOST_LIFTED: usize = 512;
/// Integers beyond this do not survive a float.
const LARGEST_LIFTED_INTEGER: f64 = 16_777_216.0;

#[derive(Clone, Debug)]
pub struct Number {
    /// Unique in the program.
    pub name: String,
    /// A number that goes by a count is recognised by the code around it, and by its ordinal if others of its name
    /// have the same.
    pub context: Option<String>,
    /// The literal's spans are as they are in the user's file.
    pub literal: Literal,
    pub file: Arc<File>,
    /// Where it stands in each stage that has it.
    copies: Vec<(Stage, Literal)>,
    /// Where its first component is in the array that the uniform variant reads. It is `None` if it cannot be lifted.
    slot: Option<usize>,
}

impl Number {
    /// It is `None` unless the literal stands in a file just as it does in `text`.
    fn in_file(text: &Text, literal: &Literal) -> Option<Self> {
        let (file, span) = text.verbatim(literal.span.clone())?;
        let in_file = |offset: usize| span.start + offset - literal.span.start;
        let parts = literal.parts.iter().map(|part| in_file(part.start)..in_file(part.end)).collect();
        let literal = Literal { span, parts, ..literal.clone() };
        Some(Self {
            name: String::new(),
            context: None,
            literal,
            file: Arc::clone(file),
            copies: Vec::new(),
            slot: None,
        })
    }

    pub fn is_liftable(&self) -> bool {
        self.slot.is_some()
    }

    pub fn place(&self) -> (&std::ffi::OsStr, usize) {
        (self.file.path.as_os_str(), self.literal.span.start)
    }

    pub fn site(&self) -> Site {
        let (stage, literal) = &self.copies[0];
        Site { stage: *stage, offset: literal.span.start }
    }

    /// `value` as the literal's components, or as one if that is how the literal has it and one will do.
    pub fn spelled(&self, value: &[f64]) -> Vec<String> {
        let spell = |component: &f64| match self.literal.ty.scalar() {
            Some(Scalar::Int) => format!("{component}"),
            Some(Scalar::Uint) => format!("{component}u"),
            _ => format!("{:?}", *component as f32),
        };
        let all: Vec<String> = value.iter().map(spell).collect();
        match self.literal.parts.len() {
            1 if all.iter().all(|part| *part == all[0]) => all[..1].into(),
            1 => vec![all.join(", ")],
            _ => all,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Build {
    Exact,
    /// Only the numbers with these names are lifted. The rest stay constants, which keeps a heavy shader fast.
    NarrowVariant(Arc<[String]>),
    Variant,
}

#[derive(Debug)]
pub struct Live {
    pub stages: Vec<(Stage, Text)>,
    pub numbers: Vec<Number>,
    /// The initialisers of uniforms can be written to, but are never lifted. One that several stages have comes for each.
    pub initialisers: Vec<Number>,
    loose_consts: Vec<(Stage, Range<usize>)>,
    pub loops: Loops,
    /// A hash of the tokens, with the numbers left out.
    skeleton: u64,
}

impl Live {
    /// `tokens` has the active tokens of each stage. The numbers are still to be named.
    pub fn new(stages: &[(Stage, Text)], tokens: &[Tokens]) -> Self {
        let mut live = Self {
            stages: stages.into(),
            numbers: Vec::new(),
            initialisers: Vec::new(),
            loose_consts: Vec::new(),
            loops: Loops::default(),
            skeleton: 0,
        };
        let mut hasher = DefaultHasher::new();
        let mut known = BTreeMap::new();
        // The fragment stage comes first, so that its numbers count from 1.
        for ((stage, text), tokens) in stages.iter().zip(tokens).rev() {
            let literals = numbers::find(tokens);
            live.loose_consts.extend(literals.loose_consts.into_iter().map(|span| (*stage, span)));
            live.initialisers.extend(literals.initialisers.iter().filter_map(|own| Number::in_file(text, own)));
            let mut holes = Vec::new();
            for copy in literals.found {
                let Some(number) = Number::in_file(text, &copy) else { continue };
                let place = (number.file.path.clone(), number.literal.span.start);
                let index = *known.entry(place).or_insert(live.numbers.len());
                if index == live.numbers.len() {
                    live.numbers.push(number);
                }
                (index, copy.ty).hash(&mut hasher);
                holes.push(copy.span.clone());
                live.numbers[index].copies.push((*stage, copy));
            }
            stage.hash(&mut hasher);
            hash_tokens(text.as_str(), &holes, &mut hasher);
        }
        live.skeleton = hasher.finish();
        live.assign_slots();
        live
    }

    /// Names the numbers of all the passes of one shader. A number that several have gets one name.
    pub fn name_numbers(passes: &mut [Self]) {
        let mut indices = BTreeMap::new();
        let mut literals: Vec<&Literal> = Vec::new();
        let place = |number: &Number| (number.file.path.clone(), number.literal.span.start);
        for number in passes.iter().flat_map(|live| &live.numbers) {
            let index = *indices.entry(place(number)).or_insert(literals.len());
            if index == literals.len() {
                literals.push(&number.literal);
            }
        }
        let labels = numbers::labels(&literals);
        for number in passes.iter_mut().flat_map(|live| &mut live.numbers) {
            let label = &labels[indices[&place(number)]];
            number.name.clone_from(&label.name);
            number.context.clone_from(&label.context);
        }
    }

    /// When there is not room for all, the numbers nearest the end go first: libraries stand above the user's own code.
    fn assign_slots(&mut self) {
        let mut order: Vec<&mut Number> = self.numbers.iter_mut().collect();
        order.sort_by_key(|number| (number.literal.form == Form::Bare, std::cmp::Reverse(number.site())));
        let mut next = 0;
        for number in order {
            let size = number.literal.value.len();
            if next + size <= MOST_LIFTED && number.copies.iter().all(|(_, copy)| !copy.pinned) {
                number.slot = Some(next);
                next += size;
            }
        }
    }

    /// The numbers, for the analysis to follow.
    pub fn tracked<'l>(&'l self, tokens: &[Tokens]) -> Vec<Tracked<'l>> {
        let mut macro_uses: BTreeMap<&str, Vec<(Stage, Range<usize>)>> = self
            .numbers
            .iter()
            .filter(|number| number.literal.form == Form::Defined)
            .map(|number| (number.literal.stem.as_str(), Vec::new()))
            .collect();
        for ((stage, _), tokens) in self.stages.iter().zip(tokens) {
            for token in &tokens.code {
                if let Some(uses) = macro_uses.get_mut(token.text) {
                    uses.push((*stage, token.span()));
                }
            }
        }
        let track = |number: &'l Number| {
            let is_blank =
                |literal: &Literal| literal.ty.is_spatial() && literal.value.iter().all(|value| *value == 0.0);
            let spans = match number.literal.form {
                // A vector that is zero only until the code fills it in is no light or colour.
                _ if number.literal.is_seed && is_blank(&number.literal) => Vec::new(),
                Form::Defined => macro_uses[number.literal.stem.as_str()]
                    .iter()
                    .filter(|(stage, _)| number.copies.iter().any(|copy| copy.0 == *stage))
                    .cloned()
                    .collect(),
                _ => number.copies.iter().map(|(stage, copy)| (*stage, copy.span.clone())).collect(),
            };
            Tracked { name: &number.name, ty: number.literal.ty, value: &number.literal.value, spans }
        };
        self.numbers.iter().map(track).collect()
    }

    /// Notes the loops. A number that a count of turns rests on is not lifted.
    pub fn find_loops(&mut self, tokens: &[Tokens], graph: Option<&Graph>, is_unlimited: bool) {
        let indices: BTreeMap<&str, usize> = match graph.filter(|graph| !graph.loops.is_empty()) {
            Some(_) => self.numbers.iter().enumerate().map(|(index, number)| (number.name.as_str(), index)).collect(),
            None => BTreeMap::new(),
        };
        let number_of = |input: usize| indices.get(graph?.inputs[input].name.as_str()).copied();
        let stages = self.stages.iter().map(|(stage, _)| *stage).zip(tokens);
        self.loops = Loops::find(stages, graph, number_of, is_unlimited);
        for index in self.loops.counted_numbers() {
            self.numbers[index].slot = None;
        }
    }

    pub fn text(&self, stage: Stage) -> Option<&Text> {
        self.stages.iter().find(|own| own.0 == stage).map(|own| &own.1)
    }

    /// Whether the two differ in nothing but the values of their numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        self.skeleton == other.skeleton
    }

    pub fn has_variant(&self) -> bool {
        self.numbers.iter().any(Number::is_liftable)
    }

    fn lifted(number: &Number, value: &[f64], build: &Build) -> Option<usize> {
        let is_chosen = match build {
            Build::Exact => false,
            Build::NarrowVariant(names) => names.contains(&number.name),
            Build::Variant => true,
        };
        number.slot.filter(|_| {
            is_chosen
                && (number.literal.ty.is_real() || value.iter().all(|value| value.abs() <= LARGEST_LIFTED_INTEGER))
        })
    }

    fn guards(&self, values: &[&[f64]]) -> Guards<'_> {
        self.loops.guards(|index| self.numbers[index].literal.value == values[index])
    }

    pub fn has_guards(&self, values: &[&[f64]]) -> bool {
        !self.guards(values).is_empty()
    }

    /// `values` has one entry for each number, here and below.
    pub fn key(&self, values: &[&[f64]], build: &Build) -> ProgramKey {
        let mut hasher = DefaultHasher::new();
        (self.skeleton, *build == Build::Exact).hash(&mut hasher);
        self.guards(values).hash(&mut hasher);
        for (number, value) in self.numbers.iter().zip(values) {
            if let Some(slot) = Self::lifted(number, value, build) {
                (slot, "lifted").hash(&mut hasher);
                continue;
            }
            for &component in *value {
                let compiled = if number.literal.ty.is_real() { f64::from(component as f32) } else { component };
                compiled.to_bits().hash(&mut hasher);
            }
        }
        ProgramKey(hasher.finish())
    }

    /// The values that the uniform variant reads its numbers from, each a `vec4`.
    pub fn variant_uniforms(&self, values: &[&[f64]]) -> Vec<(String, Vec<f64>)> {
        let mut all = vec![0.0; 4 * self.variant_length()];
        for (number, value) in self.numbers.iter().zip(values) {
            if let Some(slot) = number.slot {
                all[slot..slot + value.len()].copy_from_slice(value);
            }
        }
        all.chunks(4).enumerate().map(|(index, four)| (format!("rlx_numbers[{index}]"), four.into())).collect()
    }

    fn variant_length(&self) -> usize {
        self.numbers
            .iter()
            .filter_map(|number| Some(number.slot? + number.literal.value.len()))
            .max()
            .unwrap_or(0)
            .div_ceil(4)
    }

    pub fn texts(&self, values: &[&[f64]], build: &Build) -> Vec<(Stage, Text)> {
        let guards = self.guards(values);
        let text_of = |(stage, text): &(Stage, Text)| {
            let mut splices = guards.splices(*stage, text.as_str(), self.stages.len() > 2);
            for (number, value) in self.numbers.iter().zip(values) {
                for (_, copy) in number.copies.iter().filter(|copy| copy.0 == *stage) {
                    splices.extend(Self::replacement(number, copy, value, build));
                }
            }
            if *build != Build::Exact {
                splices.insert(
                    0,
                    Splice::insert(
                        declarations_start(text.as_str()),
                        format!("uniform vec4 rlx_numbers[{}];\n", self.variant_length()),
                    ),
                );
                splices.extend(
                    self.loose_consts.iter().filter(|own| own.0 == *stage).map(|own| Splice::new(own.1.clone(), "")),
                );
            }
            (*stage, text.spliced(splices))
        };
        self.stages.iter().map(text_of).collect()
    }

    fn replacement(number: &Number, copy: &Literal, value: &[f64], build: &Build) -> Vec<Splice> {
        if let Some(slot) = Self::lifted(number, value, build) {
            let components: Vec<String> =
                (slot..slot + value.len()).map(|at| format!("rlx_numbers[{}][{}]", at / 4, at % 4)).collect();
            return vec![Splice::new(copy.span.clone(), format!(" {}({})", copy.ty, components.join(", ")))];
        }
        let signed = |part: String| {
            if part.starts_with('-') && copy.ty.is_scalar() { format!(" ({part})") } else { format!(" {part}") }
        };
        let parts = copy.parts.iter().zip(number.spelled(value)).filter(|_| copy.value != value);
        parts.map(|(span, part)| Splice::new(span.clone(), signed(part))).collect()
    }
}

/// Hashes all that the compiler sees, except for what is in `holes`, which are sorted.
fn hash_tokens(text: &str, holes: &[Range<usize>], hasher: &mut impl Hasher) {
    let tokens = Tokens::new(text);
    let mut all: Vec<(usize, &str)> = tokens.code.iter().map(|token| (token.start, token.text)).collect();
    for directive in &tokens.directives {
        // `#define F(x)` and `#define F (x)` differ.
        let is_glued = matches!(&directive.arguments[..], [name, open, ..] if name.end() == open.start);
        all.extend([(directive.span.start, directive.name), (directive.span.end, if is_glued { "\n(" } else { "\n" })]);
        all.extend(directive.arguments.iter().map(|token| (token.start, token.text)));
    }
    all.sort_by_key(|token| token.0);
    for (start, token) in all {
        match holes.get(holes.partition_point(|hole| hole.end <= start)).filter(|hole| hole.contains(&start)) {
            Some(hole) if hole.start == start => "#".hash(hasher),
            Some(_) => {}
            None => token.hash(hasher),
        }
    }
}
