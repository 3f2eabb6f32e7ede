//! Judges the sampling of a shader that reads plane views, for which there is no twin.

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::Output;
use chromacheck_core::request::Pixels;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::{Expectation, Fault, FaultModel, Tier};

use crate::executor::bound_program::{BoundProgram, Pass, run_control};
use crate::executor::render_worker::{Isolation, RenderWorker};
use crate::executor::{control, luma_order};
use crate::verdict::Ending;

/// The largest error of a pixel that matches. Rounding stays below it, and any wrong siting is far above it on the chart.
const MOST_ERROR: f64 = 0.03;

/// `Right` once the control has read each frame right, and packed luma is seen in order. Fails only when the driver cannot be started.
pub fn reading(bound: BoundProgram, pass: &Pass, renderer: &mut RenderWorker) -> Result<Ending> {
    let mut largest = 0.0;
    for (image, &access) in pass.images.iter().zip(&bound.program.access) {
        let scenario = control::scenario(image, None, pass.scenario.target);
        match run_control(access, &scenario, renderer, Isolation::Shared)? {
            Ending::Right(error) => largest = error.max(largest),
            Ending::Wrong { max_error, diagnosis, description } => {
                let description = format!("plain GLSL does not read the frame right: {description}");
                return Ok(Ending::Wrong { max_error, diagnosis, description });
            }
            error @ Ending::Error(_) => return Ok(error),
            other => return Ok(Ending::Inconclusive(format!("plain GLSL gave no picture: {}", other.message()))),
        }
    }
    if bound.program.output != Output::Auto {
        return Ok(Ending::Right(largest));
    }
    match luma_order::misread(bound, pass, largest, renderer) {
        Ok(found) => Ok(found.unwrap_or(Ending::Right(largest))),
        Err(stop) => stop.ending("which luma each pixel shows could not be measured"),
    }
}

pub enum SitingSeen {
    Right,
    Wrong(Diagnosis),
    /// The shader does more than convert, so its picture does not tell.
    Unknown,
}

/// What the test's own picture says of where the shader takes chroma to lie, going by every `nth` row.
pub fn siting(bound: BoundProgram, pass: &Pass, pixels: &Pixels, nth: usize) -> SitingSeen {
    let Ok(right) = bound.shown_samplings(pass).into_iter().exactly_one() else { return SitingSeen::Unknown };
    let draws = |sampling| {
        let expectation = Expectation::of_ycbcr(&[sampling], bound.view(pass.scenario.target));
        let is_near = |x: usize, y: usize| {
            let [exact, drawn] =
                [expectation.exact(x, y), pixels.at(x, y)].map(|it| it.map(|value| value.clamp(0.0, 1.0)));
            (0..3).all(|channel| (exact[channel] - drawn[channel]).abs() <= MOST_ERROR)
        };
        (0..pixels.size.height as usize).step_by(nth).all(|y| (0..pixels.size.width as usize).all(|x| is_near(x, y)))
    };
    if draws(right) {
        return SitingSeen::Right;
    }
    let model =
        FaultModel::right(right).with_fault(Fault::WrongSiting, Tier::Likely).into_iter().find(|it| draws(it.sampling));
    model.map_or(SitingSeen::Unknown, |model| SitingSeen::Wrong(Diagnosis::of_model(&model)))
}
