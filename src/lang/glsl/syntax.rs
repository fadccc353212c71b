//! Small questions about glsl-lang's syntax tree, which both the tracer and the machine ask.

use glsl_lang::ast::{self, ExprData, SmolStr, StorageQualifierData as Storage, TypeQualifierSpecData};
use glsl_lang::transpiler::glsl::{FormattingState, show_type_specifier_non_array};

use crate::base::interface::Type;

pub fn has_storage(qualifier: Option<&ast::TypeQualifier>, wanted: &Storage) -> bool {
    let mut specifiers = qualifier.into_iter().flat_map(|qualifier| &qualifier.qualifiers);
    specifiers
        .any(|specifier| matches!(&specifier.content, TypeQualifierSpecData::Storage(own) if own.content == *wanted))
}

pub fn is_output(parameter: &ast::FunctionParameterDeclaration) -> bool {
    use ast::FunctionParameterDeclarationData::{Named, Unnamed};
    let (Named(qualifier, _) | Unnamed(qualifier, _)) = &parameter.content;
    [Storage::Out, Storage::InOut].iter().any(|storage| has_storage(qualifier.as_ref(), storage))
}

/// What follows `layout(location =`.
pub fn location(qualifier: Option<&ast::TypeQualifier>) -> Option<&ast::Expr> {
    let layouts = qualifier?.qualifiers.iter().filter_map(|specifier| match &specifier.content {
        TypeQualifierSpecData::Layout(layout) => Some(&layout.ids),
        _ => None,
    });
    layouts.flatten().find_map(|id| match &id.content {
        ast::LayoutQualifierSpecData::Identifier(name, value) if name.0 == "location" => value.as_deref(),
        _ => None,
    })
}

/// The type that a keyword such as `vec3` names.
pub fn keyword_type(specifier: &ast::TypeSpecifierNonArray) -> Type {
    match specifier.content {
        ast::TypeSpecifierNonArrayData::Float => Type::FLOAT,
        ast::TypeSpecifierNonArrayData::Vec3 => Type::vector(3),
        _ => {
            let mut keyword = String::new();
            let shown = show_type_specifier_non_array(&mut keyword, specifier, &mut FormattingState::default());
            shown.ok().and_then(|()| Type::named(&keyword)).unwrap_or(Type::Other)
        }
    }
}

/// The variable that `a.b[i].c` is a part of.
pub fn root(expression: &ast::Expr) -> Option<SmolStr> {
    match &expression.content {
        ExprData::Variable(name) => Some(name.0.clone()),
        ExprData::Dot(base, _) | ExprData::Bracket(base, _) => root(base),
        _ => None,
    }
}

/// The component that a letter of a swizzle stands for.
pub fn component_of(letter: char) -> Option<u8> {
    ["xrs", "ygt", "zbp", "waq"].iter().position(|letters| letters.contains(letter)).map(|index| index as u8)
}
