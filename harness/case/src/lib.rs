//! Loads YAML into checked cases, and expands those into tests.

mod check;
mod embedded;
mod excerpt;
mod experimental;
mod files;
mod golden;
mod golden_pictures;
mod image;
mod includes;
mod matrix;
mod options;
mod output;
mod pairwise;
mod scenario;
mod suite;
mod tags;
mod values;
mod variant;
mod write;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use chromacheck_compilers::Source;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{DescriptorModel, Stream};
use chromacheck_core::request::{HostMistake, Needs};
use chromacheck_oracle::reference::Swizzle;
use chromacheck_spirv::planner::BindingSpec;

pub use check::{Goldens, Wanted};
pub use chromacheck_yaml::document::schema;
pub use chromacheck_yaml::recorded::{Mismatch, Origin, OwnPicture, PictureFault, Recorded, Shown};
pub use chromacheck_yaml::syntax::split_arguments;
pub use embedded::Embedded;
#[cfg(any(test, feature = "testing"))]
pub use embedded::OF_THE_CHECKOUT;
pub use excerpt::Excerpt;
pub use files::{Files, path_text, plain_path};
pub use golden_pictures::golden_pictures;
pub use image::{Content, Frame, Image};
pub use includes::Includes;
pub use options::{ImageOptions, NamedValue, layout_option};
pub use output::Output;
pub use scenario::{Scenario, Unstated};
pub use suite::{BuiltIn, CaseSource, Suite};
pub use tags::notes_on_tags;
pub use variant::{Expect, Presence, Variant};
pub use write::{FileNames, yaml};

/// One YAML document, checked. Its tests are each variant with each scenario.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub description: String,
    pub source: Source,
    /// The user's own vertex stage, and what compiles it.
    pub vertex: Option<(Source, Variant)>,
    pub variants: Vec<Variant>,
    /// Whether the case sets `options`, and so chooses its own flag sets.
    pub names_options: bool,
    pub scenarios: Arc<[Scenario]>,
    pub binding_spec: BindingSpec,
    /// For each of the binding spec's images, whether the output shows it.
    pub shown: Vec<bool>,
    pub output: Output,
    /// The frames' true model and range, for a shader that converts by hand.
    pub stream: Option<Stream>,
    /// The part of each frame that is picture. The rest is padding, which must not reach the output.
    pub visible: Option<Crop>,
    /// The descriptor model of the earlier (`after`) draw, overriding the one in `binding_spec`.
    pub earlier_descriptors: Option<DescriptorModel>,
    pub host_mistake: Option<HostMistake>,
    /// Defines, each set only on a device that has the extensions and features paired with it.
    pub optional: Vec<(Needs, String)>,
    /// Whether to render a module even if it fetches, gathers or offsets, which can crash a driver.
    pub execute: bool,
    /// Whether it has nothing to ask of a device that draws nothing.
    pub pixels_only: bool,
    pub recorded: Recorded,
    pub is_built_in: bool,
}

/// One shader, one compiler with its flags, and one scenario.
#[derive(Clone, Copy, Debug)]
pub struct Test<'a> {
    pub case: &'a Case,
    pub variant: &'a Variant,
    pub scenario: &'a Scenario,
}

impl Case {
    /// A case of one scenario whose shader returns the sample, with every other key at its default.
    pub fn new(
        name: String,
        source: Source,
        variants: Vec<Variant>,
        binding_spec: BindingSpec,
        scenario: Scenario,
    ) -> Self {
        Self {
            name,
            description: String::new(),
            source,
            vertex: None,
            variants,
            names_options: false,
            scenarios: [scenario].into(),
            shown: vec![true; binding_spec.images.len()],
            binding_spec,
            output: Output::Swizzle(Swizzle::RGBA),
            stream: None,
            visible: None,
            earlier_descriptors: None,
            host_mistake: None,
            optional: Vec::new(),
            execute: false,
            pixels_only: false,
            recorded: Recorded::default(),
            is_built_in: false,
        }
    }

    /// Whether a frame or a golden comes from a file of the user's.
    pub fn has_own_pictures(&self) -> bool {
        self.scenarios.iter().any(Scenario::has_own_pictures)
    }

    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        let of_variant =
            move |variant| self.scenarios.iter().map(move |scenario| Test { case: self, variant, scenario });
        self.variants.iter().flat_map(of_variant)
    }
}

impl Test<'_> {
    pub fn name(&self) -> String {
        [self.case.name.as_str(), &self.variant.label, &self.scenario.name].join("/")
    }
}

/// `text` as part of a test's name: no comma, space or anything else that a list or a shell would trip on.
pub fn name_part(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() || "-_.=@+".contains(c) { c } else { '-' }).collect()
}
