//! The render worker's main loop, and the messages between it and its supervisor.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use chromacheck_core::request::{DeviceInfo, InstanceOptions, RenderRequest, Rendered, Renderer, Step};
use chromacheck_process::{Channel, CrashSite, park_on_crash};

/// Requests that must run in this order in one worker.
pub type Job = Vec<RenderRequest>;

/// The first message, answered with [`Opened`].
#[derive(Serialize, Deserialize)]
pub struct Open {
    pub options: InstanceOptions,
    /// `None` asks for the list of devices and no more.
    pub device: Option<usize>,
}

pub type Opened = Result<Vec<DeviceInfo>, String>;

#[derive(Serialize, Deserialize)]
pub enum Order<Jobs> {
    /// Answered with [`Reply`]s.
    Render(Jobs),
    /// Builds a request's pipeline, and after a crash that of a sound one. Answered with [`Trial`]. A worker that has
    /// had this order must never draw.
    Try(Box<[RenderRequest; 2]>),
    /// Replaces the device with a new one. Answered with [`Opened`].
    Reopen,
    /// Answered with the validation layers' teardown messages.
    Close,
}

#[derive(Serialize, Deserialize)]
pub enum Trial {
    /// The driver built or refused the pipeline.
    Survived,
    /// It crashed, and then built the sound one.
    Crashed(CrashSite),
    Unclear,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Progress, sent only for a job that is alone in its batch, since each message wakes the supervisor.
    Reached(Step),
    Done {
        rendered: Vec<Rendered>,
        /// The total since the worker started.
        pipelines_built: usize,
        in_driver: Duration,
        around_driver: Duration,
    },
}

pub fn serve<R: Renderer>(mut channel: Channel) -> Result<()> {
    let Some(Open { options, device }) = channel.receive()? else { return Ok(()) };
    let told = |error: anyhow::Error| format!("{error:#}");
    let Some(device) = device else { return channel.send(&R::devices(&options).map_err(told)) };
    let open = |channel: &mut Channel| {
        let renderer = R::open(&options, device).map_err(told);
        let opened: Opened = renderer.as_ref().map(|it| vec![it.device().clone()]).map_err(String::clone);
        channel.send(&opened).map(|()| renderer.ok())
    };
    let Some(mut renderer) = open(&mut channel)? else { return Ok(()) };
    let mut pipelines_built = 0;
    while let Some(order) = channel.receive::<Order<Vec<Job>>>()? {
        let jobs = match order {
            Order::Render(jobs) => jobs,
            Order::Try(requests) => {
                channel.send(&trial(&mut renderer, &requests))?;
                continue;
            }
            Order::Close => return channel.send(&renderer.finish()),
            // The old device goes only once the new one is open, which keeps the driver loaded.
            Order::Reopen => match open(&mut channel)? {
                Some(new) => {
                    renderer = new;
                    continue;
                }
                None => break,
            },
        };
        let (started, driver_time) = (Instant::now(), renderer.driver_time());
        let mut progress = |_, step| {
            pipelines_built += usize::from(step == Step::BuildingPipeline);
            if jobs.len() == 1 {
                // If the supervisor is gone, the next send reports it.
                _ = channel.send(&Reply::Reached(step));
            }
        };
        let render = |alike: &[Job]| match alike {
            [sequence] if sequence.len() > 1 => renderer.render_sequence(sequence, &mut progress),
            singles => renderer.render(&singles.concat(), &mut progress),
        };
        let rendered = jobs.chunk_by(|one, next| one.len() == 1 && next.len() == 1).flat_map(render).collect();
        drop(jobs);
        let in_driver = renderer.driver_time() - driver_time;
        channel.send(&Reply::Done {
            rendered,
            pipelines_built,
            in_driver,
            around_driver: started.elapsed().saturating_sub(in_driver),
        })?;
    }
    Ok(())
}

fn trial(renderer: &mut impl Renderer, [suspect, sound]: &[RenderRequest; 2]) -> Trial {
    // SAFETY: a renderer that builds pipelines is tied to no thread, and changes its caches only between a driver's calls.
    let mut build = |request| unsafe { park_on_crash(|| renderer.builds_pipeline(request)) };
    match build(suspect) {
        Ok(Some(_)) => Trial::Survived,
        Err(site) if build(sound) == Ok(Some(true)) => Trial::Crashed(site),
        Ok(None) | Err(_) => Trial::Unclear,
    }
}
