//! The controls: the simplest shaders that read a YCbCr image, through a conversion or plane by plane.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use chromacheck_case::{Frame, Image, Output, Scenario};
use chromacheck_core::frame::Format;
use chromacheck_core::model::{Blob, ColourModel, Filter, SamplerState, Siting, Stage};
use chromacheck_core::request::Api;
use chromacheck_core::request::upload::{PlaneTexture, uploaded_shift};
use chromacheck_oracle::reference::Swizzle;
use chromacheck_spirv::planner::{BindingSpec, GlesSource, ImageRef, Planes, Target, Value};

use super::program::{Access, Loaded, PlaneAccess, Program};
use super::uploads;

static VULKAN_SAMPLE: LazyLock<Program> = LazyLock::new(|| through_conversion(None));
/// In 1.00, which every driver with external images has.
static GLES_SAMPLE: LazyLock<Program> =
    LazyLock::new(|| through_conversion(Some((include_str!("gles_control.frag"), 100))));
pub static GLES_FETCH: LazyLock<Program> =
    LazyLock::new(|| through_conversion(Some((include_str!("gles_fetch_control.frag"), 300))));

/// The control that takes a plain sample through the conversion.
pub fn plain(api: Api) -> &'static Program {
    if api == Api::Gles { &GLES_SAMPLE } else { &VULKAN_SAMPLE }
}

/// `gles` is the source for OpenGL ES, with its version.
fn through_conversion(gles: Option<(&str, u32)>) -> Program {
    let gles = gles.map(|(text, version)| GlesSource { text: text.to_owned(), version, has_locations: false });
    program(include_bytes!("control.spv"), gles, BindingSpec { images: vec![ImageRef::Only], ..BindingSpec::default() })
}

fn program(spirv: &[u8], gles: Option<GlesSource>, binding_spec: BindingSpec) -> Program {
    let mut shader = Loaded::of_entry(&Blob::new(spirv), Stage::Fragment, None).expect("the control parses");
    shader.gles = gles;
    Program::plain(&shader, None, &binding_spec, Output::Swizzle(Swizzle::RGBA)).expect("the control has its textures")
}

fn planes_program(planes: usize) -> Program {
    let textures = (0..planes).map(|binding| format!("0:{binding}").parse().expect("it is a slot"));
    let binding_spec = BindingSpec {
        images: vec![ImageRef::Planes(Planes::Views(textures.collect()))],
        values: [("planes".to_owned(), Value::Numbers(vec![planes as f64]))].into(),
        ..BindingSpec::default()
    };
    program(include_bytes!("planes_control.spv"), None, binding_spec)
}

/// The control for a frame that `textures` hold. Its values tell it where each code lies.
fn uploads_program(textures: &[PlaneTexture], frame: &Frame) -> Program {
    let (format, places) = (frame.format, frame.format.packing().places());
    let binding = |plane: usize| plane + 3 * usize::from(textures[plane].is_integer);
    let variables = (0..textures.len()).map(|plane| format!("0:{}", binding(plane)).parse().expect("it is a slot"));
    let planes =
        Planes::Textures { variables: variables.collect(), uploads: textures.iter().map(|it| it.upload).collect() };
    let layouts = format.planes(frame.size);
    let by_channel = [
        ("bindings", places.map(|(plane, ..)| binding(plane))),
        ("first", places.map(|(_, first, _)| first)),
        ("stride", places.map(|(.., stride)| stride)),
        ("per_texel", places.map(|(plane, ..)| textures[plane].upload.codes_per_texel(format))),
        ("per_row", places.map(|(plane, ..)| layouts[plane].row_bytes / format.bytes_per_code())),
    ];
    let by_channel = by_channel.map(|(name, numbers)| (name, numbers.map(|it| it as f64).to_vec()));
    let weights = iproduct!(places, 0..4).flat_map(|((plane, ..), nth)| weights(textures[plane], format, nth));
    let values = by_channel.into_iter().chain([("weights", weights.collect_vec())]);
    let binding_spec = BindingSpec {
        images: vec![ImageRef::Planes(planes)],
        values: values.map(|(name, numbers)| (name.to_owned(), Value::Numbers(numbers))).collect(),
        ..BindingSpec::default()
    };
    program(include_bytes!("uploads_control.spv"), None, binding_spec)
}

/// What each component adds to the `nth` code of a texel, as a share of the highest code.
fn weights(PlaneTexture { upload, is_integer }: PlaneTexture, format: Format, nth: usize) -> [f64; 4] {
    let bytes = upload.bytes_per_value(format);
    let (parts, unit) = (format.bytes_per_code() / bytes, if is_integer { 1 } else { (1u32 << (8 * bytes)) - 1 });
    let highest = ((1u32 << format.bits()) - 1) << uploaded_shift(format);
    let mut weights = [0.0; 4];
    for part in 0..parts {
        if let Some(component) = upload.components().iter().position(|&value| value == Some(nth * parts + part)) {
            weights[component] = f64::from(unit << (8 * part)) / f64::from(highest);
        }
    }
    weights
}

/// Whether a linear filter of these textures is one of the codes, to the precision that the reference asks. It is not
/// where a texel mixes channels' rates or splits a word, and codes in the low bits magnify a filter's rounding.
fn can_filter(textures: &[PlaneTexture], format: Format) -> bool {
    let is_plain = |&(plane, _, stride): &(usize, usize, usize)| {
        let PlaneTexture { upload, is_integer } = textures[plane];
        !is_integer && upload.values() == stride && upload.codes_per_texel(format) == stride
    };
    let is_high = format.bits() + uploaded_shift(format) == 8 * format.bytes_per_code() as u32;
    is_high && format.packing().places().iter().all(is_plain)
}

/// The state in which the reference gives what a control for planes must draw.
fn unconverted(image: &Image) -> Image {
    let sampler = SamplerState {
        model: ColourModel::RgbIdentity,
        siting: [Siting::Midpoint; 2],
        chroma_filter: image.sampler.filter,
        force_explicit: false,
        swap_chroma: image.frame.format.cr_first(),
        ..image.sampler
    };
    Image { sampler, frame: image.frame.clone() }
}

/// The control for planes, if `access` is to those, and `scenario` in the state that it must draw.
pub fn of_planes(access: Access, scenario: &Scenario) -> Option<(Program, Scenario)> {
    let Access::Planes(planes) = access else { return None };
    let mut scenario = scenario.clone();
    let (textures, frame) = (access.textures(), &scenario.images[0].frame);
    let (program, is_filtered) = match planes {
        PlaneAccess::Views(count) => (planes_program(count), true),
        PlaneAccess::Textures(_) if uploads::misfit(&textures, frame).is_some() => return None,
        PlaneAccess::Textures(_) => (uploads_program(&textures, frame), can_filter(&textures, frame.format)),
    };
    for image in scenario.earlier.iter_mut().chain([&mut scenario.images]).flatten() {
        if !is_filtered {
            image.sampler.filter = Filter::Nearest;
        }
        *image = unconverted(image);
    }
    Some((program, scenario))
}

/// The control's scenario: a single image, optionally drawn after `earlier`.
pub fn scenario(image: &Image, earlier: Option<&Image>, target: Target) -> Scenario {
    let flat = |image: &Image| vec![Image { frame: Frame { layers: 1, layer: 0, ..image.frame.clone() }, ..*image }];
    Scenario::new(flat(image), earlier.map(flat), None, target)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use chromacheck_compilers::toolchain::Toolchain;

    #[test]
    fn each_module_is_what_glslang_makes_of_its_source() {
        let toolchain = Toolchain::discover(&[]).unwrap();
        let Some(glslang) = chromacheck_core::testing::or_skip(toolchain.compiler("glslang")) else { return };
        let folder = tempfile::tempdir().unwrap();
        let controls: [(&str, &str, &[u8]); 4] = [
            ("frag", include_str!("control.frag"), include_bytes!("control.spv")),
            ("frag", include_str!("planes_control.frag"), include_bytes!("planes_control.spv")),
            ("frag", include_str!("uploads_control.frag"), include_bytes!("uploads_control.spv")),
            ("comp", chromacheck_vulkan::PLANE_WRITER_SOURCE, chromacheck_vulkan::PLANE_WRITER),
        ];
        for (stage, source, module) in controls {
            let file = format!("control.{stage}");
            std::fs::write(folder.path().join(&file), source).unwrap();
            let ran = Command::new(&glslang.program.path).current_dir(&folder).args(["-V", &file]).output().unwrap();
            assert!(ran.status.success(), "{ran:?}");
            assert_eq!(std::fs::read(folder.path().join(format!("{stage}.spv"))).unwrap(), module);
        }
    }
}
