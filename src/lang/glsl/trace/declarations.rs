//! Declarations: uniforms and attributes become inputs, and varyings take their value from the stage before.

use std::rc::Rc;

use glsl_lang::ast::{self, DeclarationData, SmolStr, StorageQualifierData as Storage};

use super::varyings::Output;
use super::{Shape, Tracer, Value};
use crate::base::interface::{Type, user_spelling};
use crate::lang::glsl::Site;
use crate::lang::glsl::graph::{Input, InputKind, Op};
use crate::lang::glsl::syntax::{has_storage, keyword_type, location};

/// One name that a declaration introduces.
struct Declared<'a> {
    name: &'a ast::Identifier,
    shape: Shape,
    qualifier: Option<&'a ast::TypeQualifier>,
    initialiser: Option<&'a ast::Initializer>,
    /// The name that GL and the other stages know it by: a block's, for its instance.
    outer_name: SmolStr,
    owners: &'a str,
}

pub(super) fn arrayed(shape: Shape, array: Option<&ast::ArraySpecifier>) -> Shape {
    array.into_iter().flat_map(|array| &array.dimensions).fold(shape, |element, _| Shape::Array(Rc::new(element)))
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn declare(&mut self, declaration: &'a ast::Declaration) {
        match &declaration.content {
            DeclarationData::InitDeclaratorList(list) => {
                let head = &list.head;
                let qualifier = list.head.ty.qualifier.as_ref();
                let shape = self.shape(&head.ty.ty);
                let first = head.name.iter().map(|name| (name, &head.array_specifier, &head.initializer));
                let rest = list.tail.iter().map(|next| (&next.ident.ident, &next.ident.array_spec, &next.initializer));
                for (name, array, initialiser) in first.chain(rest) {
                    let shape = arrayed(shape.clone(), array.as_ref());
                    let initialiser = initialiser.as_ref();
                    self.introduce(Declared {
                        name,
                        shape,
                        qualifier,
                        initialiser,
                        outer_name: name.0.clone(),
                        owners: "",
                    });
                }
            }
            DeclarationData::Block(block) => {
                let known = self.graph.inputs.len();
                self.declare_block(block);
                self.graph.block_members.extend(self.graph.inputs[known..].iter().map(|input| input.name.clone()));
            }
            _ => {}
        }
    }

    fn declare_block(&mut self, block: &'a ast::Block) {
        let qualifier = Some(&block.qualifier);
        if let Some(instance) = &block.identifier {
            let shape = arrayed(self.struct_shape(block.name.0.clone(), &block.fields), instance.array_spec.as_ref());
            let outer_name = block.name.0.clone();
            return self.introduce(Declared {
                name: &instance.ident,
                shape,
                qualifier,
                initialiser: None,
                outer_name,
                owners: "",
            });
        }
        for field in &block.fields {
            for member in &field.identifiers {
                let name = &member.ident;
                let shape = arrayed(self.shape(&field.ty), member.array_spec.as_ref());
                let outer_name = name.0.clone();
                let owners = block.name.as_str();
                self.introduce(Declared { name, shape, qualifier, initialiser: None, outer_name, owners });
            }
        }
    }

    fn introduce(&mut self, declared: Declared<'a>) {
        let Declared { name, shape, qualifier, initialiser, outer_name, owners } = declared;
        self.site = self.site_of(name);
        let is = |storage| has_storage(qualifier, &storage);
        let is_uniform = is(Storage::Uniform);
        let is_in = is(Storage::In);
        let is_out = is(Storage::Out);
        let keys: Vec<SmolStr> = if is_in || is_out {
            self.location(qualifier).into_iter().chain([outer_name.clone()]).collect()
        } else {
            Vec::new()
        };
        let value = if is_uniform || (is_in && self.received.is_none()) {
            let input = Input {
                name: user_spelling(&outer_name),
                kind: if is_uniform { InputKind::Uniform } else { InputKind::Attribute },
                ty: Type::Other,
                owners: owners.into(),
                has_initialiser: initialiser.is_some(),
                value: Vec::new(),
                sites: vec![self.site],
                node: 0,
            };
            self.inputs_of(&shape, input)
        } else if is_in {
            self.receive(name.as_str(), &keys, &shape)
        } else if let Some(initialiser) = initialiser {
            self.initialise(&shape, initialiser)
        } else {
            self.blank(&shape)
        };
        if name.0 != "gl_Position" && name.0 != "gl_FragDepth" {
            let slot = self.variables.declare(name.0.clone(), value.clone());
            // Inside a function it is an error, and its slot would not last.
            if is_out && self.calls.is_empty() {
                self.outputs.push(Output { keys, slot, initial: value });
            }
        }
    }

    fn location(&mut self, qualifier: Option<&'a ast::TypeQualifier>) -> Option<SmolStr> {
        let location = self.node(location(qualifier)?);
        self.graph.constant(location).map(|location| location.to_string().into())
    }

    fn initialise(&mut self, shape: &Shape, initialiser: &'a ast::Initializer) -> Value {
        let items = match &initialiser.content {
            ast::InitializerData::Simple(expression) => return self.evaluate(expression),
            ast::InitializerData::List(items) => items,
        };
        let item_shape = |index: usize| match shape {
            Shape::Array(element) => element,
            Shape::Struct(_, members) => members.get(index).map_or(shape, |member| &member.1),
            Shape::Plain(_) => shape,
        };
        let values = items.iter().enumerate().map(|(index, item)| self.initialise(item_shape(index), item)).collect();
        self.construct(shape, values)
    }

    pub(super) fn shape(&mut self, specifier: &'a ast::TypeSpecifier) -> Shape {
        use ast::TypeSpecifierNonArrayData as Named;
        let element = match &specifier.ty.content {
            Named::TypeName(name) => self.structs.get(&name.0).cloned().unwrap_or(Shape::Plain(Type::Other)),
            Named::Struct(definition) => {
                let name = definition.name.as_ref().map(|name| name.0.clone()).unwrap_or_default();
                let shape = self.struct_shape(name.clone(), &definition.fields);
                self.structs.insert(name, shape.clone());
                shape
            }
            _ => Shape::Plain(keyword_type(&specifier.ty)),
        };
        arrayed(element, specifier.array_specifier.as_ref())
    }

    fn struct_shape(&mut self, name: SmolStr, fields: &'a [ast::StructFieldSpecifier]) -> Shape {
        let mut members = Vec::new();
        for field in fields {
            let shape = self.shape(&field.ty);
            for member in &field.identifiers {
                members.push((
                    member.ident.0.clone(),
                    arrayed(shape.clone(), member.array_spec.as_ref()),
                    self.site_of(&member.ident),
                ));
            }
        }
        Shape::Struct(name, members.into())
    }

    /// One input for each leaf of `shape`, named and placed below `outer`.
    fn inputs_of(&mut self, shape: &Shape, outer: Input) -> Value {
        let made = self.nested(|tracer| match shape {
            Shape::Plain(ty) => Value::Node(tracer.input(Input { ty: *ty, ..outer })),
            Shape::Array(element) => {
                Value::Array(Rc::new(tracer.inputs_of(element, Input { name: outer.name + "[]", ..outer })))
            }
            Shape::Struct(owner, members) => {
                let member = |(name, shape, site): &(SmolStr, Shape, Site)| {
                    let inner = Input {
                        name: format!("{}.{}", outer.name, user_spelling(name)),
                        owners: format!("{} {owner}", outer.owners),
                        sites: [&[*site], &outer.sites[..]].concat(),
                        ..outer.clone()
                    };
                    (name.clone(), tracer.inputs_of(shape, inner))
                };
                Value::Record(members.iter().map(member).collect())
            }
        });
        made.unwrap_or_else(|| self.unknown())
    }

    /// A variable that has not been given a value.
    pub(super) fn blank(&mut self, shape: &Shape) -> Value {
        let made = self.nested(|tracer| match shape {
            Shape::Plain(ty) => Value::Node(tracer.add(Op::Unknown, Vec::new(), *ty)),
            Shape::Array(element) => Value::Array(Rc::new(tracer.blank(element))),
            Shape::Struct(_, members) => {
                Value::Record(members.iter().map(|member| (member.0.clone(), tracer.blank(&member.1))).collect())
            }
        });
        made.unwrap_or_else(|| self.unknown())
    }
}
