//! What each input of a stage is given.

use itertools::Itertools;

use chromacheck_core::request::{AttributeFormat, VertexAttribute};

use super::binding_spec::Value;
use super::error::{PlanError, refuse};
use super::unset::Unset;
use super::values::{self, Values};
use super::vertices::Attribute;
use crate::uses::Role;
use crate::{Reflection, ScalarKind, Varying};

/// Vulkan's least `maxVertexOutputComponents` is 16 locations; no device has more than this.
const MAX_LOCATIONS: u32 = 64;

pub struct Input<'a> {
    pub varying: &'a Varying,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Uv,
    Position,
    /// Every component, in order.
    Constant(Vec<f64>),
}

/// How the inputs that get `uv` and the position are found.
#[derive(Clone, Copy)]
pub enum Roles {
    /// Guess which input is `uv`: a user's fragment shader may have it at any location.
    GuessUv,
    /// Guess both `uv` and the position, for a user's vertex shader.
    GuessUvAndPosition,
    UvFirst,
    UvThenPosition,
}

pub fn feed<'a>(shader: &'a Reflection, roles: Roles, values: &mut Values) -> Result<Vec<Input<'a>>, PlanError> {
    let varyings = &shader.inputs;
    let mut given = Vec::new();
    for varying in varyings {
        if varying.location.saturating_add(varying.locations()) > MAX_LOCATIONS {
            refuse!(NotRunnable, "its input `{}` reaches past location {MAX_LOCATIONS}", label(varying));
        }
        let place = format!("location:{}", varying.location);
        let fits = |typed: &str| varying.is_called(typed) || (typed == place && varying.component == 0);
        let value = values.take_one(&label(varying), fits)?.map(|(name, value)| match value {
            Value::Uv if is_vector_of(ScalarKind::Float, varying) => Ok(Source::Uv),
            Value::Identity => Ok(Source::Constant(values::identity(name, varying.numeric)?.repeat(elements(varying)))),
            _ => values::numbers(name, components(varying), value).map(|numbers| Source::Constant(numbers.to_vec())),
        });
        given.push(value.transpose()?);
    }
    let open = varyings.iter().zip(&given).filter(|(_, value)| value.is_none()).map(|(it, _)| it);
    let (uv, position) = cast(open.sorted_by_key(|varying| !varying.used).collect(), roles);
    let uv = uv.filter(|_| !given.contains(&Some(Source::Uv)));

    let mut inputs = Vec::new();
    for (varying, value) in varyings.iter().zip(given) {
        let (source, words) = if value == Some(Source::Uv)
            || uv.is_some_and(|uv| uv == varying || value.is_none() && is_for_another_plane(uv, varying))
        {
            (Source::Uv, "uv".to_owned())
        } else if Some(varying) == position {
            (Source::Position, "the position in clip space".to_owned())
        } else {
            if value.is_none() && shader.usage.reads(varying.variable) {
                values.note_unset(unset(varying, shader.usage.has(varying.variable, Role::Factor)));
            }
            let value = match value {
                Some(Source::Constant(value)) => value,
                _ => vec![default(varying); components(varying)],
            };
            value.iter().try_for_each(|it| values::encode(&label(varying), varying.numeric.scalar, *it).map(drop))?;
            let words = values::show(&value);
            (Source::Constant(value), words)
        };
        let name = if varying.name.is_empty() { String::new() } else { format!(" `{}`", label(varying)) };
        values.assume(format!("input{name} at location {}: {words}", varying.location));
        inputs.push(Input { varying, source });
    }
    Ok(inputs)
}

/// The inputs for `uv` and for the position.
fn cast(mut open: Vec<&Varying>, roles: Roles) -> (Option<&Varying>, Option<&Varying>) {
    // The corners of the one large triangle are whole numbers, some of them negative.
    let whole_position = first(&open, &[&|it| is_vector_of(ScalarKind::Signed, it) && mentions(it, &["pos"])]);
    open.retain(|varying| is_vector_of(ScalarKind::Float, varying));
    let at = |location| open.iter().copied().find(|varying| varying.location == location);
    let position = match roles {
        Roles::UvFirst => return (at(0), None),
        Roles::UvThenPosition => return (at(0), at(1)),
        Roles::GuessUv => None,
        Roles::GuessUvAndPosition => {
            let named = first(&open, &[&|it| mentions(it, &["pos"])]).or(whole_position);
            named.or_else(|| first(&open, &[&|it| !looks_like_uv(it) && !looks_like_colour(it)]))
        }
    };
    open.retain(|varying| Some(*varying) != position);
    (first(&open, &[&looks_like_uv, &|it| it.numeric.rows == 2, &|it| !looks_like_colour(it)]), position)
}

/// The first input that matches the earliest of `clues` to match any.
fn first<'a>(open: &[&'a Varying], clues: &[&dyn Fn(&Varying) -> bool]) -> Option<&'a Varying> {
    clues.iter().find_map(|clue| open.iter().copied().find(|varying| clue(varying)))
}

fn is_vector_of(kind: ScalarKind, varying: &Varying) -> bool {
    let numeric = varying.numeric;
    numeric.scalar.kind == kind && numeric.rows >= 2 && numeric.columns == 1
}

fn mentions(varying: &Varying, words: &[&str]) -> bool {
    let text = format!("{} {}", varying.name, varying.semantic.as_deref().unwrap_or_default());
    let text = text.to_lowercase().replace('_', "").replace("yuv", "");
    words.iter().any(|word| text.contains(word))
}

fn looks_like_uv(varying: &Varying) -> bool {
    mentions(varying, &["uv", "texcoord", "texturecoord"])
}

/// Whether the two are the coordinates of two planes, as `coordY` and `coordUV` or `plane1Coord` and `plane2Coord` are.
fn is_for_another_plane(uv: &Varying, other: &Varying) -> bool {
    const PLANES: [&str; 14] =
        ["", "y", "u", "v", "uv", "c", "cb", "cr", "cbcr", "luma", "chroma", "plane1", "plane2", "plane3"];
    let stems = |varying: &Varying| {
        let name = varying.name.to_lowercase().replace('_', "");
        let places = PLANES.iter().flat_map(|plane| name.match_indices(plane));
        let stems = places.map(|(at, plane)| [&name[..at], &name[at + plane.len()..]].concat());
        stems.filter(|stem| !stem.is_empty()).collect_vec()
    };
    let is_alike = uv.numeric == other.numeric && uv.semantic.is_none();
    is_alike && stems(uv).iter().any(|stem| stems(other).contains(stem))
}

fn looks_like_colour(varying: &Varying) -> bool {
    mentions(varying, &["color", "colour", "tint", "alpha", "opacity"])
}

/// Colours and wide float vectors get 1, which leaves a product alone and can be normalised or divided by.
fn default(varying: &Varying) -> f64 {
    let is_float = varying.numeric.scalar.kind == ScalarKind::Float;
    f64::from(is_float && (looks_like_colour(varying) || varying.numeric.rows >= 3))
}

/// `None` for an input that no name can reach.
fn unset(varying: &Varying, multiplies: bool) -> Option<Unset> {
    let tail =
        varying.name.rsplit_once('.').filter(|_| label(varying) == varying.name).map(|(_, tail)| tail.to_owned());
    let place = (varying.component == 0).then(|| format!("location:{}", varying.location));
    let own = Some(label(varying)).filter(|label| !label.starts_with("location:"));
    let names = [own, tail, place].into_iter().flatten().collect_vec();
    let is_packed_colour = varying.numeric.scalar.kind == ScalarKind::Unsigned && looks_like_colour(varying);
    (!names.is_empty()).then(|| match varying.numeric.columns {
        1 if is_packed_colour => {
            let white =
                if components(varying) == 1 { u32::MAX >> (32 - varying.numeric.scalar.bits.min(32)) } else { 255 };
            let neutral = vec![Value::Numbers(vec![white.into(); components(varying)])];
            Unset { neutral, ..Unset::numbers(names, 0.0, components(varying), true) }
        }
        1 => Unset::numbers(names, default(varying), components(varying), multiplies),
        _ => Unset::matrix(names, Value::Numbers(vec![default(varying); components(varying)])),
    })
}

fn elements(varying: &Varying) -> usize {
    varying.arrays.iter().product::<u32>() as usize
}

fn components(varying: &Varying) -> usize {
    elements(varying) * (varying.numeric.rows * varying.numeric.columns) as usize
}

pub fn label(varying: &Varying) -> String {
    match &varying.semantic {
        Some(semantic) if varying.name.starts_with("in.var.") || varying.name.is_empty() => semantic.clone(),
        _ if varying.name.is_empty() => format!("location:{}", varying.location),
        _ => varying.name.clone(),
    }
}

/// The attributes of a vertex shader with these inputs.
pub fn attributes(inputs: &[Input]) -> Result<Vec<(VertexAttribute, Attribute)>, PlanError> {
    let mut attributes = Vec::new();
    for Input { varying, source } in inputs {
        let format = match varying.numeric.scalar.kind {
            _ if varying.numeric.scalar.bits > 32 || varying.component != 0 => {
                refuse!(NotRunnable, "the vertex attribute `{}` has 64 bits, or is not at component 0", label(varying))
            }
            ScalarKind::Float => AttributeFormat::Float,
            ScalarKind::Signed => AttributeFormat::Signed,
            _ => AttributeFormat::Unsigned,
        };
        let columns = (varying.location..).take(varying.locations() as usize).enumerate();
        attributes.extend(columns.map(|(column, location)| {
            let attribute = match source {
                Source::Uv => Attribute::Uv,
                Source::Position => Attribute::Position,
                Source::Constant(value) => {
                    let given = &value[column * varying.numeric.rows as usize..];
                    Attribute::Constant(std::array::from_fn(|row| given.get(row).copied().unwrap_or(0.0)))
                }
            };
            (VertexAttribute { location, format }, attribute)
        }));
    }
    Ok(attributes)
}
