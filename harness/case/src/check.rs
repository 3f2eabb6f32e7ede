//! From the text of a case file to checked cases.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chromacheck_compilers::{Source, opengl, refusal, stage_and_entry};
use chromacheck_core::model::{Blob, Language, Slot, Stage, VariableRef, spirv_array, text};
use chromacheck_core::request::Needs;
use chromacheck_core::request::upload::Upload;
use chromacheck_spirv::planner::{BindingSpec, ImageRef, LayoutEntry, Planes, check_target};
use chromacheck_yaml::document::{CaseDocument, ImageDocument, LayoutDocument, ShaderDocument};
use chromacheck_yaml::syntax::{At, Checked, Place};

use super::files::Files;
use super::golden::Golden;
use super::matrix::ImageMaker;
use super::scenario::{Matrix, Scenario};
use super::variant::{self, Variant};
use super::{Case, name_part, output};
use crate::embedded::Embedded;

#[derive(Clone, Copy, PartialEq)]
pub enum Goldens {
    Read,
    /// Only find the goldens' paths: they are about to be written, so they may be missing.
    Locate,
}

/// Whether any test is wanted whose name starts with this name of a case file or a case. The others are not expanded.
pub type Wanted<'w> = &'w (dyn Fn(&str) -> bool + Sync);

/// One case file, and where the files that it names are.
pub struct CaseFile<'a> {
    pub files: &'a Files,
    pub path: &'a Path,
    /// The start of its tests' names.
    pub name: &'a str,
    pub goldens: Goldens,
    pub embedded: &'a Embedded,
    /// A built-in matrix leaves out the points that test the same as another.
    pub is_built_in: bool,
}

impl CaseFile<'_> {
    pub fn load(&self, is_wanted: Wanted) -> anyhow::Result<Vec<Case>> {
        let text = text::decode(&self.files.bytes(self.path)?);
        self.cases(&text, is_wanted).map_err(|mistake| mistake.shown_in(self.path.display(), &text))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn cases(&self, text: &str, is_wanted: Wanted) -> Checked<Vec<Case>> {
        let documents = chromacheck_yaml::cases(text)?;
        Place::START.require(!documents.is_empty(), "the file holds no case; a case needs at least `shader`")?;
        let mut cases: Vec<Case> = Vec::new();
        for document in documents.iter().filter(|document| is_wanted(&self.name_of(document))) {
            let named = documents.len() == 1 || document.name.is_some();
            document.place.require(named, "the file holds several cases, so each needs a `name`")?;
            let case = self.case(document)?;
            let place = document.name.as_ref().map_or(document.place, |name| name.place);
            place
                .require(cases.iter().all(|other| other.name != case.name), "another case in the file has this name")?;
            cases.push(case);
        }
        Ok(cases)
    }

    fn name_of(&self, document: &CaseDocument) -> String {
        document.name.as_ref().map_or(self.name.to_owned(), |name| format!("{}/{}", self.name, name_part(name)))
    }

    fn case(&self, document: &CaseDocument) -> Checked<Case> {
        if let Some(compiler) = &document.shader.compiler {
            return Err(compiler.place.mistake("the shader's compilers go in `compilers`, beside `shader`"));
        }
        let mut source = self.source(&document.shader, None)?;
        if let Some(stage) = stage_in_flags(document).filter(|_| document.shader.stage.is_none()) {
            source.stage = stage;
        }
        let mut variants = variant::variants(document, &source)?;
        // A pack keeps the names that its tests had when it was made, and must open even if a newer release is stricter.
        if self.files.is_disk() {
            variant::require_known_names(document)?;
            variants.iter().try_for_each(|variant| require_spirv(variant, document.shader.place))?;
        } else {
            variants.iter_mut().for_each(|it| it.label = it.former_label.take().unwrap_or(it.label.clone()));
        }
        let (images, shown) = images(document)?;
        let output = output::output(document, &shown)?;
        let pattern = output.pattern(&images);
        let maker = &mut ImageMaker::new(self.files, self.folder(), pattern);
        let mut scenarios = Matrix::new(document)?.expand(variants.len(), maker, !self.is_built_in)?;
        document.shader.place.require(!scenarios.is_empty(), "every point of the matrix tests the same as another")?;
        check_targets(document, source.stage, &images, &scenarios)?;
        check_changes(document, &scenarios[0])?;
        let stream = output::stream(document, &images, &scenarios)?;
        document.shader.place.require(
            stream.is_some() || !opengl::reads_raw_samples(&source),
            "the shader's sampler gives Y, Cb and Cr unconverted, so the case needs a `stream`",
        )?;
        let visible = output::visible(document, &scenarios)?;
        if let Some(template) = &document.golden {
            self.attach_goldens(template, &mut scenarios)?;
        }
        let optional = document.optional.iter().flat_map(|optional| optional.values()).map(|optional| {
            let needs = Needs {
                extensions: variant::names(&optional.extensions),
                features: variant::names(&optional.features),
            };
            (needs, optional.define.clone())
        });
        Ok(Case {
            name: self.name_of(document),
            description: document.description.clone().unwrap_or_default().trim().to_owned(),
            vertex: document.vertex.as_ref().map(|vertex| self.vertex(document, vertex, source.stage)).transpose()?,
            binding_spec: binding_spec(document, images)?,
            scenarios: scenarios.into(),
            names_options: document.options.is_some(),
            earlier_descriptors: document.after.as_ref().and_then(|after| after.descriptors),
            host_mistake: document.host,
            optional: optional.collect(),
            execute: document.execute.unwrap_or(false),
            pixels_only: document.pixels_only.unwrap_or(false),
            recorded: document.recorded.clone().unwrap_or_default(),
            is_built_in: self.is_built_in,
            source,
            variants,
            shown,
            output,
            stream,
            visible,
        })
    }

    fn source(&self, shader: &At<ShaderDocument>, stage: Option<Stage>) -> Checked<Source> {
        let (path, bytes) = match (&shader.source, &shader.file) {
            (Some(source), None) => (None, source.clone().into_bytes()),
            (None, Some(file)) => {
                let path = self.folder().join(&file.value);
                let bytes = self.files.bytes(&path).map_err(|error| file.place.mistake(error))?;
                (Some(path), bytes)
            }
            _ => return Err(shader.place.mistake("a shader needs either `source` or `file`")),
        };
        let name = path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        if let Some(reason) =
            refusal::of_source(name.as_deref().unwrap_or_default(), &bytes).filter(|_| self.files.is_disk())
        {
            return Err(shader.place.mistake(reason));
        }
        let language = shader.language.or_else(|| Language::of_file(name.as_deref()?));
        let language = language.ok_or_else(|| {
            shader.place.mistake("the shader needs a `language`: glsl, hlsl, slang, wgsl, spirv or spirv-asm")
        })?;
        let is_binary = language == Language::Spirv;
        shader
            .place
            .require(path.is_some() || !is_binary, "SPIR-V comes from a `file`; as text, its language is spirv-asm")?;
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(self.folder());
        let on_disk = |folder: &Path| {
            matches!(self.files, Files::Disk(_))
                .then(|| std::path::absolute(Path::new(".").join(folder)).ok())
                .flatten()
        };
        let bytes = if is_binary { spirv_array::unwrapped(bytes) } else { Ok(text::decode(&bytes).into_bytes()) };
        Ok(Source {
            stage: stage.or(shader.stage).or_else(|| Stage::of_file(name.as_deref()?)).unwrap_or(Stage::Fragment),
            name: name.unwrap_or_else(|| {
                format!(
                    "shader.{}",
                    if language == Language::SpirvAsm { "spvasm".into() } else { language.to_string() }
                )
            }),
            language,
            entry: shader.entry.clone(),
            contents: Blob::new(bytes.map_err(|error| shader.place.mistake(error))?),
            folder: on_disk(folder),
            working_folder: on_disk(self.folder()),
            embedded: self.files.includes(folder),
        })
    }

    fn vertex(&self, case: &CaseDocument, vertex: &At<ShaderDocument>, main: Stage) -> Checked<(Source, Variant)> {
        vertex.place.require(main == Stage::Fragment, "only a fragment shader can have a `vertex` stage of its own")?;
        let source = self.source(vertex, Some(Stage::Vertex))?;
        let variant = match &vertex.compiler {
            Some(entry) => variant::variant(case, &entry.0, entry.place, &source)?,
            None => variant::usual_variants(case, &source)?.swap_remove(0).1,
        };
        if self.files.is_disk() {
            require_spirv(&variant, vertex.place)?;
        }
        Ok((source, variant))
    }

    fn attach_goldens(&self, template: &At<String>, scenarios: &mut [Scenario]) -> Checked<()> {
        let mut goldens: HashMap<String, Arc<Golden>> = HashMap::new();
        for scenario in scenarios {
            let name = Golden::name_for(template, &scenario.images[0]);
            if !goldens.contains_key(&name) {
                let located = Golden::locate(self.files, &self.embedded.goldens, self.folder(), name.clone());
                let golden = if self.goldens == Goldens::Read {
                    located.read(self.files, &self.embedded.goldens)
                } else {
                    Ok(located)
                };
                goldens.insert(name.clone(), Arc::new(golden.map_err(|error| template.place.mistake(error))?));
            }
            let target = scenario.target.size;
            if let Some(size) = goldens[&name].png.as_ref().map(|png| png.pixels.size).filter(|&size| size != target) {
                return Err(template
                    .place
                    .mistake(format_args!("the golden `{name}` is {size}, but the target's size is {target}")));
            }
            scenario.golden = Some(goldens[&name].clone());
        }
        Ok(())
    }
}

fn require_spirv(variant: &Variant, place: Place) -> Checked<()> {
    refusal::of_build(&variant.build).map_or(Ok(()), |reason| Err(place.mistake(reason)))
}

fn stage_in_flags(document: &CaseDocument) -> Option<Stage> {
    document.compilers.iter().flat_map(|entries| entries.values()).find_map(|entry| {
        let (_, kind) = chromacheck_compilers::toolchain::compiler_name(&entry.0.name).ok()?;
        stage_and_entry(kind, &entry.0.flags.as_ref()?.0).0
    })
}

fn images(document: &CaseDocument) -> Checked<(Vec<ImageRef>, Vec<bool>)> {
    let Some(entries) = &document.ycbcr else { return Ok((vec![ImageRef::Only], vec![true])) };
    let images = entries
        .0
        .iter()
        .map(|entry| image(&entry.0).map_err(|error| entry.place.mistake(error)))
        .collect::<Checked<_>>()?;
    let shown: Vec<bool> = entries.values().map(|entry| entry.0.shown.unwrap_or(true)).collect();
    entries.0[0].place.require(shown.contains(&true), "at least one image must be shown")?;
    Ok((images, shown))
}

fn image(entry: &ImageDocument) -> Result<ImageRef, String> {
    match (entry.image.as_deref(), &entry.planes, entry.first_pass.unwrap_or(false)) {
        (None, Some(planes), false) => {
            let variables = planes.iter().map(|plane| plane.parse()).collect::<Result<_, _>>()?;
            let uploads = entry.upload.as_ref().map_or(vec![Upload::Views], |given| given.values().copied().collect());
            Planes::new(variables, &uploads).map(ImageRef::Planes)
        }
        (_, None, _) if entry.upload.is_some() => Err("`upload` is for `planes`".to_owned()),
        (_, Some(_), _) => Err("`planes` stands alone, without `image` or `first_pass`".to_owned()),
        (image, None, true) => image.map(str::parse).transpose().map(ImageRef::Converted),
        (None, None, false) => Ok(ImageRef::Only),
        (Some(image), None, false) => {
            let Some((variable, element)) = image.strip_suffix(']').and_then(|indexed| indexed.rsplit_once('[')) else {
                return Ok(ImageRef::Variable { variable: image.parse()?, element: None });
            };
            let element =
                element.trim().parse().map_err(|_| format!("`{element}` is not the index of an array element"))?;
            Ok(ImageRef::Variable { variable: variable.parse::<VariableRef>()?, element: Some(element) })
        }
    }
}

fn check_targets(document: &CaseDocument, stage: Stage, images: &[ImageRef], scenarios: &[Scenario]) -> Checked<()> {
    let place = document.target.as_ref().map_or(document.shader.place, |targets| targets.0[0].place);
    scenarios
        .iter()
        .try_for_each(|scenario| check_target(stage, &scenario.target))
        .map_err(|error| place.mistake(error))?;
    let has_first_pass = images.iter().any(|image| matches!(image, ImageRef::Converted(_)));
    let one_to_one = scenarios.iter().all(Scenario::is_one_to_one);
    place.require(
        one_to_one || !has_first_pass,
        "after a first pass, the target must have the frame's size, with uv from 0 to 1",
    )
}

fn check_changes(document: &CaseDocument, scenario: &Scenario) -> Checked<()> {
    for (changes, changed) in [(&document.after, &scenario.earlier), (&document.inject, &scenario.injected)] {
        changes.iter().try_for_each(|changes| {
            changes.place.require(changed.is_some(), "this needs a change to `frame` or `sampler`")
        })?;
    }
    document
        .inject
        .iter()
        .try_for_each(|inject| inject.place.require(inject.descriptors.is_none(), "`descriptors` cannot be injected"))
}

pub(super) fn layout(entries: &[At<LayoutDocument>]) -> Checked<Vec<LayoutEntry>> {
    let mut layout: Vec<LayoutEntry> = Vec::new();
    for entry in entries {
        let slot = Slot { set: entry.set.unwrap_or(0), binding: entry.binding };
        entry
            .place
            .require(layout.iter().all(|other| other.slot != slot), format_args!("the layout has {slot} twice"))?;
        layout.push(LayoutEntry {
            slot,
            kind: entry.kind,
            count: entry.count.unwrap_or(1),
            immutable: entry.immutable,
        });
    }
    Ok(layout)
}

fn binding_spec(document: &CaseDocument, images: Vec<ImageRef>) -> Checked<BindingSpec> {
    let (values, assumed) = super::values::values(document)?;
    Ok(BindingSpec {
        images,
        layout: document.layout.as_deref().map(layout).transpose()?,
        values,
        assumed,
        descriptors: document.descriptors.unwrap_or_default(),
        needs: Needs::default(),
    })
}
