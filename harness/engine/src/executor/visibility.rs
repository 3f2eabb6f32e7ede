//! How much of the video a shader's output shows, measured on ordinary textures so that no YCbCr fault can hide it.

use std::collections::BTreeMap;

use itertools::{Itertools, izip};

use chromacheck_case::{Case, Image, Scenario};
use chromacheck_core::model::Size;
use chromacheck_core::request::{DeviceInfo, Pixels};
use chromacheck_oracle::differences;
use chromacheck_spirv::planner::{BindingSpec, Feed, Value};

use super::bound_program::BoundProgram;
use super::feeds::Rows;
use super::program::{Loaded, Program};
use super::render_worker::{Isolation, RenderWorker};
use super::uploads;

/// Stripes, as fractions of a side. They keep clear of 0, 0.5 and 1, where a constant coordinate usually rests.
const STRIPES: [[f64; 2]; 4] = [[0.08, 0.2], [0.31, 0.44], [0.56, 0.69], [0.8, 0.92]];
/// Less than this is rounding, as when a large offset swallows the sample.
const SEEN: f32 = 1e-6;

/// Ordered so that more of the video is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Visibility {
    /// How many of the videos show as pictures, and not just by one texel, row or column.
    pub pictures: usize,
    /// How many of the videos the output depends on at all.
    pub videos: usize,
    /// How many of the output's colour channels depend on a video.
    pub channels: usize,
    /// How close the output is to the first video, in steps of an 8-bit code: 0 at best, and else negative.
    pub likeness: i32,
}

/// Renders one build of a case with other values.
pub struct VisibilityProbe<'p, 'a> {
    pub(super) case: &'p Case,
    pub(super) shader: Loaded,
    pub(super) vertex: Option<Loaded>,
    pub(super) binding_spec: BindingSpec,
    pub(super) scenario: &'p Scenario,
    pub(super) device: &'p DeviceInfo,
    pub(super) renderer: &'p mut RenderWorker<'a>,
    /// For each video: a picture, its negative, and the picture with its negative in stripes along each axis.
    pub(super) feeds: Vec<[Feed; 4]>,
}

impl VisibilityProbe<'_, '_> {
    fn program(&self, values: &BTreeMap<String, Value>) -> Option<Program> {
        let binding_spec = BindingSpec { values: values.clone(), ..self.binding_spec.clone() };
        Program::plain(&self.shader, self.vertex.as_ref(), &binding_spec, self.case.output).ok()
    }

    /// `None` when the driver gives no picture. Values that do not fit the shader show nothing.
    pub fn measure(&mut self, values: &BTreeMap<String, Value>) -> Option<Visibility> {
        let (device, scenario) = (self.device, self.scenario);
        let program = self.program(values);
        let Some(bound) = program.as_ref().and_then(|program| BoundProgram::new(program, device).ok()) else {
            return Some(Visibility::default());
        };
        if bound.plan.cannot_fill(&scenario.target).is_some() {
            return None;
        }
        if self.feeds.is_empty() {
            let feeds = scenario
                .images
                .iter()
                .enumerate()
                .map(|(index, image)| pictures(image.frame.size).map(|pixels| feed(bound, index, image, &pixels)));
            self.feeds = feeds.collect();
        }
        let Self { feeds, renderer, .. } = self;
        let mut draw = |changed: usize, picture: usize| {
            let feed = |(video, all): (usize, &[Feed; 4])| all[if video == changed { picture } else { 0 }].clone();
            let request = bound.plan.request(&feeds.iter().enumerate().map(feed).collect_vec(), &scenario.target);
            bound.pixels(renderer.draw_one(&vec![request], Isolation::Shared).ok()?.ok()?.remove(0)).ok()
        };
        let plain = draw(0, 0)?;
        let mut visibility = Visibility::default();
        for video in 0..scenario.images.len() {
            let negative = draw(video, 1)?;
            let pairs = || plain.values.iter().zip(&negative.values);
            let depends = |channel: &usize| pairs().any(|(one, other)| differs(one[*channel], other[*channel]));
            if (0..4).any(|channel| depends(&channel)) {
                visibility.videos += 1;
                visibility.channels += (0..3).filter(depends).count();
                let striped = [draw(video, 2)?, draw(video, 3)?];
                visibility.pictures += usize::from(striped.iter().all(|it| shows_stripes(&plain, &negative, it)));
            }
        }
        if visibility.videos > 0 {
            let video = picture(plain.size, |_| false, |_| false).whole();
            let apart: f64 = differences(&video, &plain).map(|by| by.min(4.0)).sum();
            visibility.likeness = -(255.0 * apart / plain.values.len() as f64).round() as i32;
        }
        Some(visibility)
    }
}

/// Uploaded planes each get the whole picture, with green again in alpha, since their upload may still be a guess.
fn feed(bound: BoundProgram, index: usize, image: &Image, pixels: &Rows) -> Feed {
    let textures = bound.program.access[index].textures();
    if textures.is_empty() {
        return bound.rows_feed(index, image, pixels);
    }
    let [width, height] = [image.frame.size.width, image.frame.size.height].map(f64::from);
    uploads::stand_in(&textures, &bound.setup(index, image), image.frame.layers, |_, [u, v]| {
        let [r, g, b, _] = pixels.at((u * width) as usize, (v * height) as usize);
        [r, g, b, g]
    })
}

fn differs(one: f32, other: f32) -> bool {
    (one - other).abs() > SEEN || one.is_nan() != other.is_nan()
}

/// Whether a fair share of the pixels that show the video read it inside the stripes, and a fair share outside.
fn shows_stripes(plain: &Pixels, negative: &Pixels, striped: &Pixels) -> bool {
    let apart = |one: &[f32; 4], other: &[f32; 4]| (0..4).any(|channel| differs(one[channel], other[channel]));
    let (mut showing, mut inside, mut outside) = (0, 0, 0);
    for (plain, negative, striped) in izip!(&plain.values, &negative.values, &striped.values) {
        if apart(plain, negative) {
            showing += 1;
            inside += usize::from(apart(striped, plain));
            outside += usize::from(apart(striped, negative));
        }
    }
    8 * inside.min(outside) >= showing
}

fn pictures(size: Size) -> [Rows; 4] {
    let is_striped = |along: f64| STRIPES.iter().any(|[from, to]| (from..to).contains(&&along));
    [
        picture(size, |_| false, |_| false),
        picture(size, |_| true, |_| false),
        picture(size, is_striped, |_| false),
        picture(size, |_| false, is_striped),
    ]
}

/// A cube of 4 levels a channel, laid out as 8x8 blocks, and negative in some columns or rows.
fn picture(size: Size, in_column: fn(f64) -> bool, in_row: fn(f64) -> bool) -> Rows {
    const LEVELS: [f64; 4] = [0.05, 0.3, 0.65, 0.9];
    let line = |at: usize, side: u32, is_negative: fn(f64) -> bool| {
        let along = (at as f64 + 0.5) / f64::from(side);
        ((along * 8.0) as usize, is_negative(along))
    };
    let row = |y| line(y, size.height, in_row);
    Rows::new(size, row, |x, y| {
        let ((column, is_column_negative), (row, is_row_negative)) = (line(x, size.width, in_column), row(y));
        let [r, g, b] = [0, 2, 4].map(|bit| LEVELS[((column + 8 * row) * 27 + 6) >> bit & 3]);
        if is_column_negative || is_row_negative { [1.0 - r, 1.0 - g, 1.0 - b, 1.0] } else { [r, g, b, 1.0] }
    })
}
