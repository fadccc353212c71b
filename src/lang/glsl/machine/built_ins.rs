//! The built-in functions that depend on nothing but their arguments.

use glam::Vec4;

use super::Numbers;
use crate::base::interface::{Scalar, Type};

/// It is `None` for a function that is not known.
pub fn call(name: &str, args: &[Numbers]) -> Option<Numbers> {
    by_component(name, args).or_else(|| of_vectors(name, args)).or_else(|| comparison(name, args))
}

fn by_component(name: &str, args: &[Numbers]) -> Option<Numbers> {
    let function: fn(f32, f32, f32) -> f32 = match (name, args.len()) {
        ("radians", 1) => |x, _, _| x.to_radians(),
        ("degrees", 1) => |x, _, _| x.to_degrees(),
        ("sin", 1) => |x, _, _| x.sin(),
        ("cos", 1) => |x, _, _| x.cos(),
        ("tan", 1) => |x, _, _| x.tan(),
        ("asin", 1) => |x, _, _| x.clamp(-1.0, 1.0).asin(),
        ("acos", 1) => |x, _, _| x.clamp(-1.0, 1.0).acos(),
        ("atan", 1) => |x, _, _| x.atan(),
        ("atan", 2) => |y, x, _| y.atan2(x),
        ("sinh", 1) => |x, _, _| x.sinh(),
        ("cosh", 1) => |x, _, _| x.cosh(),
        ("tanh", 1) => |x, _, _| x.tanh(),
        // GLSL leaves a negative base undefined. The checks find it by the base, so the rest is kept free of NaN.
        ("pow", 2) => |x, y, _| x.max(0.0).powf(y),
        ("exp", 1) => |x, _, _| x.exp(),
        ("exp2", 1) => |x, _, _| x.exp2(),
        ("log", 1) => |x, _, _| x.ln(),
        ("log2", 1) => |x, _, _| x.log2(),
        ("sqrt", 1) => |x, _, _| x.max(0.0).sqrt(),
        ("inversesqrt", 1) => |x, _, _| x.sqrt().recip(),
        ("abs", 1) => |x, _, _| x.abs(),
        ("sign", 1) => |x, _, _| if x == 0.0 { 0.0 } else { x.signum() },
        ("floor", 1) => |x, _, _| x.floor(),
        ("ceil", 1) => |x, _, _| x.ceil(),
        ("trunc", 1) => |x, _, _| x.trunc(),
        ("round" | "roundEven", 1) => |x, _, _| x.round_ties_even(),
        ("fract", 1) => |x, _, _| x - x.floor(),
        ("mod", 2) => |x, y, _| x - y * (x / y).floor(),
        ("min", 2) => |x, y, _| x.min(y),
        ("max", 2) => |x, y, _| x.max(y),
        ("matrixCompMult", 2) => |x, y, _| x * y,
        ("step", 2) => |edge, x, _| f32::from(x >= edge),
        ("clamp", 3) => |x, low, high| x.max(low).min(high),
        ("mix", 3) => |x, y, share| x * (1.0 - share) + y * share,
        ("fma", 3) => |x, y, z| x * y + z,
        ("smoothstep", 3) => |low, high, x| {
            let share = ((x - low) / (high - low)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        },
        _ => return None,
    };
    let keeps_integers = matches!(name, "abs" | "sign" | "min" | "max" | "clamp");
    let widest = Numbers::widest(args);
    let ty = if keeps_integers { widest } else { Type::matrix(widest.columns() as u8, widest.rows() as u8) };
    let arg = |which: usize, index| args.get(which).map_or(0.0, |arg| arg.at(index));
    Some(Numbers::from_fn(ty, |index| function(arg(0, index), arg(1, index), arg(2, index))))
}

fn of_vectors(name: &str, args: &[Numbers]) -> Option<Numbers> {
    let first = args.first()?;
    let [a, b, c] = [0, 1, 2].map(|which| args.get(which).map_or(Vec4::ZERO, Numbers::vec4));
    let vector = |vector| Numbers::of_vector(Type::vector(first.ty.rows() as u8), vector);
    let (columns, rows) = (first.ty.columns() as u8, first.ty.rows() as u8);
    Some(match name {
        "length" => Numbers::float(a.length()),
        "distance" => Numbers::float(a.distance(b)),
        "dot" => Numbers::float(a.dot(b)),
        "cross" => vector(a.truncate().cross(b.truncate()).extend(0.0)),
        "normalize" => vector(a / a.length()),
        "faceforward" => vector(if c.dot(b) < 0.0 { a } else { -a }),
        "reflect" => vector(a.reflect(b.normalize_or(Vec4::X)).lerp(a, 1.0 - b.length_squared())),
        "refract" => vector(a.normalize_or(Vec4::X).refract(b.normalize_or(Vec4::X), c.x)),
        "transpose" => Numbers::of_matrix(Type::matrix(rows, columns), first.mat4().transpose()),
        "inverse" => Numbers::of_matrix(first.ty, first.mat4().inverse()),
        "determinant" => Numbers::float(first.mat4().determinant()),
        "outerProduct" => {
            let ty = Type::matrix(args.get(1)?.ty.rows() as u8, rows);
            Numbers::from_fn(ty, |index| a[index % ty.rows()] * b[index / ty.rows()])
        }
        "any" => Numbers::boolean(first.all().contains(&1.0)),
        "all" => Numbers::boolean(!first.all().contains(&0.0)),
        _ => return None,
    })
}

fn comparison(name: &str, args: &[Numbers]) -> Option<Numbers> {
    let holds: fn(f32, f32) -> bool = match name {
        "lessThan" => |a, b| a < b,
        "lessThanEqual" => |a, b| a <= b,
        "greaterThan" => |a, b| a > b,
        "greaterThanEqual" => |a, b| a >= b,
        "equal" => |a, b| a == b,
        "notEqual" => |a, b| a != b,
        "not" => |a, _| a == 0.0,
        "isnan" => |a, _| a.is_nan(),
        "isinf" => |a, _| a.is_infinite(),
        _ => return None,
    };
    let (first, last) = (args.first()?, args.last()?);
    let ty = Type::of(Scalar::Bool, first.ty.rows() as u8);
    Some(Numbers::from_fn(ty, |index| holds(first.at(index), last.at(index)).into()))
}
