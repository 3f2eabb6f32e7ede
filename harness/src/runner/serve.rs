//! The render worker's side, and what passes between it and its supervisor.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::request::{DeviceInfo, InstanceOptions, RenderRequest, Rendered, Step};
use crate::vulkan::{self, Renderer};
use crate::worker::Channel;

/// The first message, answered with [`Opened`].
#[derive(Serialize, Deserialize)]
pub struct Open {
    pub options: InstanceOptions,
    /// `None` asks for the list of devices and no more.
    pub device: Option<usize>,
}

pub type Opened = Result<Vec<DeviceInfo>, String>;

#[derive(Serialize, Deserialize)]
pub struct Batch<Requests> {
    /// None at all closes the device, which is answered with what the layers then say.
    pub requests: Requests,
    /// Whether to announce each step, which wakes the supervisor.
    pub steps: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Reached(Step),
    /// With the time that the batch spent inside the driver.
    Done(Vec<Rendered>, Duration),
}

pub fn serve(mut channel: Channel) -> Result<()> {
    let Some(Open { options, device }) = channel.receive()? else { return Ok(()) };
    let told = |error: anyhow::Error| format!("{error:#}");
    let Some(device) = device else { return channel.send(&vulkan::devices(&options).map_err(told)) };
    let mut renderer = match Renderer::new(&options, device) {
        Ok(renderer) => renderer,
        Err(error) => return channel.send(&Opened::Err(told(error))),
    };
    channel.send(&Opened::Ok(vec![renderer.device().clone()]))?;
    let mut counted = Duration::ZERO;
    while let Some(Batch::<Vec<RenderRequest>> { requests, steps }) = channel.receive()? {
        if requests.is_empty() {
            return channel.send(&renderer.finish());
        }
        let rendered = renderer.render(&requests, &mut |_, step| {
            if steps {
                // If the supervisor is gone, the next send says so.
                _ = channel.send(&Reply::Reached(step));
            }
        });
        let before = std::mem::replace(&mut counted, renderer.driver_time());
        channel.send(&Reply::Done(rendered, counted - before))?;
    }
    Ok(())
}
