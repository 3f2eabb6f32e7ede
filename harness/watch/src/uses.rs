//! The distinct uses of a video in a recording: the shaders that read one, and the routes by which it becomes a picture.

use std::rc::Rc;

use itertools::Itertools;

use chromacheck_case::name_part;
use chromacheck_core::model::Stage;
use chromacheck_rules::host::words;

use super::pictures::Planes;
use super::recording::{Device, RecordedFrame, Recording, Route};
use super::shader_use::ShaderUse;
use super::sighting::shown::Pass;
use super::sighting::{Sighting, Told, Truth};
use super::videos::Video;

pub struct Use<'a> {
    /// Of its files and its test.
    pub name: String,
    pub program: &'a str,
    pub device: &'a Device,
    pub stage: Option<Stage>,
    /// Where in the program it is.
    pub title: String,
    /// What the program asked for, a line for each video.
    pub summaries: Vec<String>,
    /// `None` if several passes read the planes between them.
    pub shader: Option<ShaderUse<'a>>,
    pub routes: Vec<&'a Route>,
    /// One for each of `routes`.
    pub sightings: Vec<&'a Sighting>,
}

/// `sightings` has one for each of the recording's routes.
pub fn all<'a>(recording: &'a Recording, sightings: &'a [Rc<Sighting>], told: &Told) -> Vec<Use<'a>> {
    let routes = || recording.routes.iter().zip(sightings.iter().map(Rc::as_ref));
    let (mut found, mut replayed) = (Vec::new(), Vec::new());
    for (index, draw) in recording.draws.iter().enumerate() {
        let feeds_a_route = routes().any(|(route, _)| route.earlier_draws.contains(&index));
        for shader in ShaderUse::of_draw(draw) {
            // A pass over one plane is judged with the picture that it leads to.
            if feeds_a_route && shader.videos.all.is_empty() && shader.breaches.is_empty() && shader.reflection.is_ok()
            {
                continue;
            }
            let own = routes().filter(|(route, _)| route.draw == Some(index));
            replayed.push(index);
            found.push(Use::of_shader(shader, own.unzip()));
        }
    }
    found.extend(routes().filter(|(route, _)| route.draw.is_none_or(|it| !replayed.contains(&it))).map(Use::of_route));

    let mut uses: Vec<Use> = Vec::new();
    for new in found {
        match uses.iter_mut().find(|known| known.is_like(&new, told)) {
            Some(known) => known.absorb(new),
            None => {
                let program = name_part(new.program.trim_start_matches(['.', '-']));
                let program: String = program.chars().take(40).collect();
                let name = format!("{}-{}", if program.is_empty() { "use" } else { &program }, uses.len() + 1);
                uses.push(Use { name, ..new });
            }
        }
    }
    uses
}

/// `names` are the pipeline's and the module's.
pub fn title(command: &str, program: &str, stage: u32, names: [&Option<String>; 2]) -> String {
    let pipeline = names[0].as_ref().map(|name| format!(" with `{name}`")).unwrap_or_default();
    let module = names[1].as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
    format!("{command} in {program}{pipeline}, {} shader{module}", words::shown(words::stage(stage), stage))
}

fn summary(Planes { format, planes, .. }: &Planes) -> Option<String> {
    let [width, height] = planes.first()?.pixels.size;
    let kind = format.map_or("images of their own".to_owned(), words::format_name);
    Some(format!("{width}x{height}: {} planes, in {kind}", planes.len()))
}

impl<'a> Use<'a> {
    fn of_shader(shader: ShaderUse<'a>, (routes, sightings): (Vec<&'a Route>, Vec<&'a Sighting>)) -> Self {
        let (draw, state) = (shader.draw, &shader.draw.state);
        Self {
            name: String::new(),
            program: &draw.program,
            device: &draw.device,
            stage: shader.stage(),
            title: title(&state.command, &draw.program, state.stage, [&state.pipeline, &state.module_name]),
            summaries: shader.videos.summaries.clone(),
            shader: Some(shader),
            routes,
            sightings,
        }
    }

    fn of_route((route, sighting): (&'a Route, &'a Sighting)) -> Self {
        Self {
            name: String::new(),
            program: &route.program,
            device: &route.device,
            stage: words::stage(route.stage),
            title: title(&route.command, &route.program, route.stage, [&route.pipeline, &route.module_name]),
            summaries: Vec::from_iter(route.frames.iter().flat_map(|it| &it.pictures.planes).find_map(summary)),
            shader: None,
            routes: vec![route],
            sightings: vec![sighting],
        }
    }

    /// Two pipelines, or two processes, that do the same are one use. With no shader to compare, the picture decides.
    fn is_like(&self, other: &Self, told: &Told) -> bool {
        let shows = |it: &Self| {
            let found = Pass { truth: it.truth(told), ..Pass::default() }.finding(&it.sightings);
            (found.picture.shows, found.stream, it.may_be_no_video())
        };
        self.device == other.device
            && match (&self.shader, &other.shader) {
                (Some(own), Some(others)) => own.is_like(others),
                (None, None) => shows(self) == shows(other),
                _ => false,
            }
    }

    fn absorb(&mut self, other: Self) {
        if let (Some(own), Some(other)) = (&mut self.shader, other.shader) {
            own.values.truncate(1);
            own.values.extend(other.values.last());
        }
        self.routes.extend(other.routes);
        self.sightings.extend(other.sightings);
    }

    pub fn truth(&self, told: &Told) -> Option<Truth> {
        Truth::told(told).or_else(|| self.sightings.iter().find_map(|sighting| sighting.truth(told)))
    }

    pub fn frames(&self) -> impl Iterator<Item = &'a RecordedFrame> + Clone {
        self.routes.iter().flat_map(|route| &route.frames)
    }

    pub fn is_by_hand(&self) -> bool {
        self.shader.as_ref().is_none_or(|it| it.videos.all.is_empty() || it.videos.all.iter().any(Video::is_by_hand))
    }

    pub fn is_known_video(&self) -> bool {
        self.sightings.iter().any(|sighting| sighting.is_of_video())
    }

    /// Whether its planes are images of one size, as the maps of a material are, and nothing shows them to be more.
    pub fn may_be_no_video(&self) -> bool {
        let is_alike = |it: &Planes| it.format.is_none() && it.planes.iter().map(|it| it.pixels.size).all_equal();
        !self.is_known_video() && self.frames().flat_map(|it| &it.pictures.planes).any(is_alike)
    }
}
