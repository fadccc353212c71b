//! Declarations, and the types that they give.

use std::rc::Rc;

use glam::{Mat4, Vec4};
use glsl_lang::ast::{self, DeclarationData, SmolStr, StorageQualifierData as Storage};

use super::{Machine, Numbers, Op, Value};
use crate::base::interface::{Stage, Type, user_spelling};
use crate::lang::glsl::syntax::{has_storage, keyword_type, location};

/// An array with no stated length has this many elements, which is enough for the corners of any patch that is drawn.
const UNSTATED_LENGTH: usize = 4;
/// A variable with more elements than this is not followed. A uniform may have any number.
const MOST_ELEMENTS: usize = 4096;

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Plain(Type),
    Struct(Rc<Vec<(SmolStr, Shape)>>),
    Array(Rc<Shape>, usize),
}

impl Shape {
    fn leaves(&self) -> usize {
        match self {
            Self::Plain(_) => 1,
            Self::Struct(members) => members.iter().fold(0, |sum, member| sum.saturating_add(member.1.leaves())),
            Self::Array(element, length) => element.leaves().saturating_mul(*length),
        }
    }
}

/// One name that a declaration introduces.
struct Declared<'a> {
    name: &'a ast::Identifier,
    shape: Shape,
    qualifier: Option<&'a ast::TypeQualifier>,
    initialiser: Option<&'a ast::Initializer>,
    /// The name that GL and the other stages know it by: a block's, for its instance.
    outer_name: &'a SmolStr,
}

impl<'a> Machine<'a> {
    /// The point is the first corner of whatever a tessellation or geometry stage gets, and the middle of a tiny picture.
    pub(super) fn declare_built_ins(&mut self) {
        let position = self.received.iter().flatten().find(|(key, _)| key == "gl_Position").map(|own| own.1.clone());
        let position = position.unwrap_or_else(|| self.constant(Type::vector(4), Vec4::W));
        let clip = position.step().map_or(Vec4::W, |step| self.run[step].value.vec4());
        self.run.position = clip;
        let corner = Value::Record(Rc::new(vec![("gl_Position".into(), position.clone())]));
        let corners = Value::Array(Rc::new(vec![corner; UNSTATED_LENGTH]));
        self.scope.outputs.push((vec!["gl_Position".into()], 0));
        self.scope.variables.extend([("gl_Position".into(), position), ("gl_in".into(), corners.clone())]);
        self.scope.variables.push(("gl_out".into(), corners));
        let window = (4.5 * (clip / clip.w + 1.0)).with_z(0.5 + 0.5 * clip.z / clip.w).with_w(clip.w.recip());
        for (name, ty, value) in [
            ("gl_FragCoord", Type::vector(4), window),
            ("gl_FrontFacing", Type::BOOL, Vec4::X),
            ("gl_TessCoord", Type::vector(3), Vec4::ZERO.with_x(f32::from(self.here.stage != Stage::Vertex))),
        ] {
            let value = self.constant(ty, value);
            self.scope.variables.push((name.into(), value));
        }
    }

    pub(super) fn constant(&mut self, ty: Type, value: Vec4) -> Value {
        Value::Step(self.add(Op::Constant, Vec::new(), Numbers::of_vector(ty, value)))
    }

    pub(super) fn declare(&mut self, declaration: &'a ast::Declaration) -> Option<()> {
        match &declaration.content {
            DeclarationData::InitDeclaratorList(list) => {
                let head = &list.head;
                let qualifier = head.ty.qualifier.as_ref();
                let shape = self.shape(&head.ty.ty)?;
                let first = head.name.iter().map(|name| (name, &head.array_specifier, &head.initializer));
                let rest = list.tail.iter().map(|next| (&next.ident.ident, &next.ident.array_spec, &next.initializer));
                for (name, array, initialiser) in first.chain(rest) {
                    let shape = self.arrayed(shape.clone(), array.as_ref())?;
                    let initialiser = initialiser.as_ref();
                    self.introduce(Declared { name, shape, qualifier, initialiser, outer_name: &name.0 })?;
                }
            }
            DeclarationData::Block(block) if block.name.0 != "gl_PerVertex" => {
                let qualifier = Some(&block.qualifier);
                let members = self.members(&block.fields)?;
                if let Some(instance) = &block.identifier {
                    let shape = self.arrayed(Shape::Struct(Rc::new(members)), instance.array_spec.as_ref())?;
                    let (name, outer_name) = (&instance.ident, &block.name.0);
                    return self.introduce(Declared { name, shape, qualifier, initialiser: None, outer_name });
                }
                let names = block.fields.iter().flat_map(|field| &field.identifiers).map(|member| &member.ident);
                for (name, (_, shape)) in names.zip(members) {
                    self.introduce(Declared { name, shape, qualifier, initialiser: None, outer_name: &name.0 })?;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn introduce(&mut self, Declared { name, shape, qualifier, initialiser, outer_name }: Declared<'a>) -> Option<()> {
        let is = |storage| has_storage(qualifier, &storage);
        let mut keys = Vec::new();
        if is(Storage::In) || is(Storage::Out) {
            if let Some(location) = location(qualifier) {
                keys.push(self.number(location)?.x().to_string().into());
            }
            keys.push(outer_name.clone());
        }
        let value = self.at(name, |machine| {
            if is(Storage::Uniform) || is(Storage::Buffer) {
                Some(Value::Uniform(user_spelling(outer_name).into(), shape))
            } else if is(Storage::In) {
                machine.receive(outer_name, &keys, &shape)
            } else if let Some(initialiser) = initialiser {
                let value = machine.initialise(&shape, initialiser)?;
                Some(machine.passed_on(Op::Store { name: name.0.clone(), is_declaration: true }, value))
            } else {
                machine.blank(&shape)
            }
        })?;
        if name.0.starts_with("gl_") {
            return Some(());
        }
        if is(Storage::Out) {
            self.scope.outputs.push((keys, self.scope.variables.len()));
        }
        self.scope.variables.push((name.0.clone(), value));
        Some(())
    }

    fn receive(&mut self, name: &str, keys: &[SmolStr], shape: &Shape) -> Option<Value> {
        if self.received.is_some() {
            return self.varying(keys, shape).or_else(|| self.blank(shape));
        }
        let Shape::Plain(ty) = *shape else { return self.blank(shape) };
        let name: Rc<str> = user_spelling(name).into();
        let value = if ty.is_matrix() {
            Numbers::of_matrix(ty, Mat4::IDENTITY)
        } else {
            Numbers::of_vector(ty, self.inputs.attribute(&name, self.corner))
        };
        Some(Value::Step(self.add(Op::Input(name), Vec::new(), value)))
    }

    /// A block may have an instance name in one stage and none in the other, so a member is looked for by its own name too.
    fn varying(&self, keys: &[SmolStr], shape: &Shape) -> Option<Value> {
        let received = self.received.as_ref()?;
        let is_by_corner = self.here.stage != Stage::Fragment;
        let by_key = keys.iter().find_map(|key| received.iter().find(|(own, _)| own == key)).map(|own| &own.1);
        match (by_key, shape) {
            (Some(value @ Value::Array(_)), Shape::Array(..)) if !is_by_corner => Some(value.clone()),
            (_, Shape::Array(element, _)) => {
                Some(Value::Array(Rc::new(vec![self.varying(keys, element)?; UNSTATED_LENGTH])))
            }
            (Some(Value::Array(corners)), _) => corners.first().cloned(),
            (Some(value), _) => Some(value.clone()),
            (None, Shape::Struct(members)) => {
                let member = |(name, shape): &(SmolStr, Shape)| {
                    Some((name.clone(), self.varying(std::slice::from_ref(name), shape)?))
                };
                Some(Value::Record(Rc::new(members.iter().map(member).collect::<Option<_>>()?)))
            }
            (None, Shape::Plain(_)) => received.iter().find_map(|(_, value)| match value {
                Value::Record(members) => members.iter().find(|own| keys.contains(&own.0)).map(|own| own.1.clone()),
                _ => None,
            }),
        }
    }

    fn initialise(&mut self, shape: &Shape, initialiser: &'a ast::Initializer) -> Option<Value> {
        let items = match &initialiser.content {
            ast::InitializerData::Simple(expression) => {
                let value = self.evaluate(expression)?;
                return Some(self.converted(shape, value));
            }
            ast::InitializerData::List(items) => items,
        };
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let part = match shape {
                Shape::Array(element, _) => Shape::clone(element),
                Shape::Struct(members) => members.get(index)?.1.clone(),
                Shape::Plain(_) => Shape::Plain(Type::Other),
            };
            values.push(self.at(item, |machine| machine.initialise(&part, item))?);
        }
        self.construct(shape, values)
    }

    /// An integer becomes a float where a float is wanted, since it would divide differently.
    pub(super) fn converted(&mut self, shape: &Shape, value: Value) -> Value {
        match (shape, &value) {
            (&Shape::Plain(ty), &Value::Step(step)) if ty.is_real() && !self.run[step].value.ty.is_real() => {
                let numbers = Numbers::construct(ty, &[self.run[step].value]);
                Value::Step(self.add(Op::Construct, vec![step], numbers))
            }
            _ => value,
        }
    }

    pub(super) fn construct(&mut self, shape: &Shape, values: Vec<Value>) -> Option<Value> {
        Some(match shape {
            Shape::Plain(ty) => {
                let args: Vec<_> = values.iter().map(Value::step).collect::<Option<_>>()?;
                let numbers = Numbers::construct(*ty, &self.values(&args));
                Value::Step(self.add(Op::Construct, args, numbers))
            }
            Shape::Struct(members) => {
                let member =
                    |((name, shape), value): (&(SmolStr, Shape), _)| (name.clone(), self.converted(shape, value));
                Value::Record(Rc::new(members.iter().zip(values).map(member).collect()))
            }
            Shape::Array(..) => Value::Array(Rc::new(values)),
        })
    }

    pub(super) fn shape(&mut self, specifier: &'a ast::TypeSpecifier) -> Option<Shape> {
        let element = match &specifier.ty.content {
            ast::TypeSpecifierNonArrayData::TypeName(name) => self.scope.structs.get(&name.0)?.clone(),
            ast::TypeSpecifierNonArrayData::Struct(definition) => {
                let shape = Shape::Struct(Rc::new(self.members(&definition.fields)?));
                self.scope.structs.extend(definition.name.as_ref().map(|name| (name.0.clone(), shape.clone())));
                shape
            }
            _ => Shape::Plain(keyword_type(&specifier.ty)),
        };
        self.arrayed(element, specifier.array_specifier.as_ref())
    }

    fn arrayed(&mut self, mut shape: Shape, array: Option<&'a ast::ArraySpecifier>) -> Option<Shape> {
        for dimension in array.into_iter().flat_map(|array| &array.dimensions).rev() {
            let length = match &dimension.content {
                ast::ArraySpecifierDimensionData::Unsized => UNSTATED_LENGTH,
                ast::ArraySpecifierDimensionData::ExplicitlySized(length) => self.number(length)?.x() as usize,
            };
            shape = Shape::Array(Rc::new(shape), length);
        }
        Some(shape)
    }

    fn members(&mut self, fields: &'a [ast::StructFieldSpecifier]) -> Option<Vec<(SmolStr, Shape)>> {
        let mut members = Vec::new();
        for field in fields {
            let shape = self.shape(&field.ty)?;
            for member in &field.identifiers {
                members.push((member.ident.0.clone(), self.arrayed(shape.clone(), member.array_spec.as_ref())?));
            }
        }
        Some(members)
    }

    /// A variable that has not been given a value is all zeros.
    pub(super) fn blank(&mut self, shape: &Shape) -> Option<Value> {
        if shape.leaves() > MOST_ELEMENTS {
            return None;
        }
        Some(match shape {
            Shape::Plain(ty) => self.constant(*ty, Vec4::ZERO),
            Shape::Array(element, length) => Value::Array(Rc::new(vec![self.blank(element)?; *length])),
            Shape::Struct(members) => {
                let member = |(name, shape): &(SmolStr, Shape)| Some((name.clone(), self.blank(shape)?));
                Value::Record(Rc::new(members.iter().map(member).collect::<Option<_>>()?))
            }
        })
    }
}
