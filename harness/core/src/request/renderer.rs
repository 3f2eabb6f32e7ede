//! The seam between the engine and whatever draws: requests go in, and pixels come out.

use std::time::Duration;

use anyhow::Result;

use super::{DeviceInfo, InstanceOptions, LayerMessage, RenderRequest, Rendered, Step};

/// One open device. A driver can take its process down, so a renderer runs only in a worker. It judges nothing.
pub trait Renderer: Sized {
    fn devices(options: &InstanceOptions) -> Result<Vec<DeviceInfo>>;

    /// `device` is an index into [`Self::devices`].
    fn open(options: &InstanceOptions, device: usize) -> Result<Self>;

    fn device(&self) -> &DeviceInfo;

    /// The time spent inside the driver, waits included, since the device was opened.
    fn driver_time(&self) -> Duration;

    /// Renders the requests in order, and answers each. `progress` is told a request's index before each step.
    fn render(&mut self, batch: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered>;

    /// Renders the draws of one test, so that each inherits the state that the last one bound.
    fn render_sequence(&mut self, steps: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        self.render(steps, progress)
    }

    /// Whether the driver builds the request's pipeline. Nothing is drawn or kept. `None` if the API has no such step.
    fn builds_pipeline(&mut self, _request: &RenderRequest) -> Option<bool> {
        None
    }

    /// Closes the device, and gives the messages that no request got.
    fn finish(self) -> Vec<LayerMessage> {
        Vec::new()
    }
}
