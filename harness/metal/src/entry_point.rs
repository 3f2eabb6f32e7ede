//! The call of an entry point. C++ ignores Metal's attributes, so they are read here, and the source stays unchanged.

use chromacheck_core::model::Stage;

use crate::stage::LOCATIONS;
use crate::{Outcome, lacking};

/// The file that the source is saved as.
pub const SOURCE_FILE: &str = "shader.metal";

pub struct Caller {
    /// C++ that includes the source and exports `run_stage`.
    pub code: String,
    /// The locations of the inputs that are interpolated.
    pub smooth: Vec<usize>,
    /// How many lines come before the structure of outputs. Helpers are among them, and the shader's functions are not.
    pub helper_lines: usize,
}

/// A parameter or a member, as in `float2 uv [[user(locn0), flat]]`.
struct Declaration<'a> {
    kind: &'a str,
    name: &'a str,
    attribute: &'a str,
    is_flat: bool,
}

fn declarations(list: &str) -> impl Iterator<Item = Declaration<'_>> {
    list.split("]]").filter_map(|one| {
        let (typed, attributes) = one.split_once(" [[")?;
        let (kind, name) = typed.trim_start_matches([',', ';', ' ', '\n']).rsplit_once(' ')?;
        let attribute = attributes.split(',').next()?;
        Some(Declaration { kind, name, attribute, is_flat: attributes.ends_with("flat") })
    })
}

fn members<'a>(source: &'a str, structure: &str) -> impl Iterator<Item = Declaration<'a>> {
    let body = source.split_once(&format!("\nstruct {structure}\n{{")).and_then(|(_, rest)| rest.split_once("\n};"));
    declarations(body.map_or("", |(body, _)| body))
}

impl Declaration<'_> {
    /// The number in an attribute that begins with `start`.
    fn index(&self, start: &str) -> Option<usize> {
        self.attribute.strip_prefix(start)?.strip_suffix(')')?.parse().ok()
    }

    fn location(&self) -> Outcome<usize> {
        let location = ["attribute(", "user(locn", "color("].iter().find_map(|start| self.index(start));
        location.filter(|&location| location < LOCATIONS).ok_or_else(|| lacking(format!("[[{}]]", self.attribute)))
    }
}

impl Caller {
    /// `stage` is the vertex or the fragment stage.
    pub fn of(source: &str, stage: Stage) -> Outcome<Self> {
        let keyword = if stage == Stage::Vertex { "vertex " } else { "fragment " };
        let signature = source.lines().find_map(|line| {
            let (result, rest) = line.strip_prefix(keyword)?.split_once(' ')?;
            Some((result, rest.split_once('(')?))
        });
        let (result, (function, parameters)) = signature.ok_or_else(|| lacking("an entry point of this kind"))?;
        let (mut lines, mut arguments, mut smooth) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in declarations(parameters) {
            arguments.push(if parameter.attribute == "stage_in" {
                lines.push(format!("{} in;", parameter.kind));
                for member in members(source, parameter.kind) {
                    let location = member.location()?;
                    lines.push(format!("stage::load(in.{}, from->locations[{location}]);", member.name));
                    smooth.extend((member.kind.starts_with("float") && !member.is_flat).then_some(location));
                }
                "in".to_owned()
            } else {
                argument(&parameter)?
            });
        }
        lines.push("metal::is_discarded = false;".to_owned());
        lines.push(format!("auto out = ::{function}({});", arguments.join(", ")));
        for member in members(source, result) {
            let place = match member.attribute {
                "position" => "position".to_owned(),
                _ => format!("locations[{}]", member.location()?),
            };
            lines.push(format!("stage::store(out.{}, to->{place});", member.name));
        }
        let code = format!(
            "#include \"stage.h\"\n#include \"{SOURCE_FILE}\"\n\
             extern \"C\" bool run_stage(const stage::Resources *all, const stage::Varyings *from, stage::Varyings *to) {{\n\
             {}\nreturn !metal::is_discarded;\n}}\n",
            lines.join("\n")
        );
        let helper_lines = source.lines().take_while(|line| line.strip_prefix("struct ") != Some(result)).count();
        Ok(Self { code, smooth, helper_lines })
    }
}

fn argument(parameter: &Declaration) -> Outcome<String> {
    let texture = parameter.index("texture(").map(|index| format!("stage::Texture{{all->textures + {index}}}"));
    let sampler = || parameter.index("sampler(").map(|index| format!("stage::Sampler{{all->samplers + {index}}}"));
    let buffer = || parameter.index("buffer(").map(|index| format!("stage::Buffer{{all->buffers[{index}]}}"));
    let position = || (parameter.attribute == "position").then(|| "stage::position(from)".to_owned());
    // SPIRV-Cross's own buffers, such as one of swizzles, have no binding to fill them.
    let argument =
        texture.or_else(sampler).or_else(buffer).or_else(position).filter(|_| !parameter.name.starts_with("spv"));
    argument.ok_or_else(|| lacking(format!("the argument {} [[{}]]", parameter.name, parameter.attribute)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "
struct main0_out
{
    float4 colour [[color(0)]];
};

struct main0_in
{
    float2 uv [[user(locn3)]];
    float gain [[user(locn1), flat]];
    int layer [[user(locn2)]];
};

fragment main0_out main0(main0_in in [[stage_in]], array<texture2d<float>, 2> planes [[texture(4)]], ARGUMENT)
{";

    fn caller(argument: &str) -> Outcome<Caller> {
        Caller::of(&SOURCE.replace("ARGUMENT", argument), Stage::Fragment)
    }

    #[test]
    fn each_attribute_chooses_its_argument() {
        let Caller { code, smooth, helper_lines } = caller("constant Block& block [[buffer(1)]]").unwrap();
        assert!(
            code.contains("main0(in, stage::Texture{all->textures + 4}, stage::Buffer{all->buffers[1]});"),
            "{code}"
        );
        assert!(
            code.contains("load(in.uv, from->locations[3])") && code.contains("store(out.colour, to->locations[0])")
        );
        assert_eq!((smooth, helper_lines), (vec![3], 1));
    }

    #[test]
    fn an_argument_that_nothing_fills_is_a_skip() {
        for argument in ["bool front [[front_facing]]", "constant uint* spvSwizzleConstants [[buffer(30)]]"] {
            assert!(matches!(caller(argument), Err(chromacheck_core::request::RenderOutcome::Unsupported(_))));
        }
    }
}
