//! What an image holds of videos: planes that are yet to be converted, and frames that have been.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::area::{Area, Window};
use super::copier::Capture;
use super::images::{Surface, View};
use super::json::Json;
use super::missing::{Missing, Taken};
use super::table::Shared;

/// No frame has more planes, with the tables that a pass may read beside them.
const MOST_PLANES: usize = 8;
/// Enough to tell one video from several.
const MOST_VIDEOS: usize = 4;

/// A pass has read something that is a video, or may be a plane of one.
pub struct Read {
    pub surface: Surface,
    pub view: Shared<View>,
    /// When it had last been written.
    pub version: u64,
    /// Stands for the shaders that read it.
    pub pass: u64,
    pub use_id: Option<usize>,
    /// The set and binding, if it is an element of an array.
    pub array: Option<[u32; 2]>,
    /// Whether it has turned out to be part of a frame.
    pub is_converted: Cell<bool>,
    /// Whether its command buffer has ended, after which it cannot be copied.
    pub is_past: Cell<bool>,
    pub capture: OnceCell<Taken<Rc<Capture>>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fate {
    Kept,
    Exported,
    ReadBack,
    Presented,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Company {
    Alone,
    Overlays,
    Videos,
}

/// How a frame came to be in an image.
#[derive(Clone, Copy)]
pub struct Placement {
    pub window: Window,
    pub company: Company,
    pub passes: u32,
    /// The format through which it was written.
    pub format: i32,
    /// Counts the command buffers that have been submitted.
    pub stretch: u64,
}

#[derive(Clone)]
pub struct Shot {
    pub surface: Surface,
    pub placement: Placement,
    pub fate: Fate,
    pub capture: Taken<Rc<Capture>>,
}

/// A frame whose pictures are being taken.
pub struct Frame {
    /// Stands for its planes as they are, on its route, in one command buffer.
    pub id: u64,
    pub route: usize,
    pub number: u32,
    pub values: Option<Json>,
    pub planes: Vec<Rc<Read>>,
    /// The first RGB image that it was put in, after so many passes.
    pub first_place: OnceCell<(Surface, u32)>,
    pub first: OnceCell<Shot>,
    pub last: RefCell<Option<Shot>>,
    /// Why it has no image, if that is known.
    pub loss: Cell<Missing>,
    /// How many more times `last` may be replaced. At 0 the frame is no longer followed.
    pub retakes: Cell<u32>,
    /// Whether the recording lacks its latest pictures.
    pub is_changed: Cell<bool>,
}

impl Frame {
    pub fn is_followed(&self) -> bool {
        self.retakes.get() > 0
    }
}

#[derive(Clone, Default)]
pub struct Content {
    pub planes: Vec<Rc<Read>>,
    /// The ids of the latest frames in it, whether their pictures are taken or not.
    pub videos: Vec<u64>,
    pub frames: Vec<(Rc<Frame>, Placement)>,
    /// In which a video was last drawn into it.
    stretch: u64,
}

impl Content {
    pub fn add_video(&mut self, id: u64) {
        if !self.videos.contains(&id) {
            self.videos.truncate(MOST_VIDEOS - 1);
            self.videos.insert(0, id);
        }
    }

    /// Adds the frames of another input of the same pass.
    pub fn mix(&mut self, other: &Self) {
        other.videos.iter().for_each(|&id| self.add_video(id));
        for (frame, placement) in other.frames.iter().filter(|(frame, _)| frame.is_followed()) {
            match self.frames.iter_mut().find(|(known, _)| known.id == frame.id) {
                Some((_, known)) => known.passes = known.passes.max(placement.passes),
                None => self.frames.push((frame.clone(), *placement)),
            }
        }
    }

    pub fn placement_of(&self, frame: &Frame) -> Option<Placement> {
        self.frames.iter().find(|(known, _)| known.id == frame.id).map(|(_, placement)| *placement)
    }

    /// What lay in `area` of an image of this size is gone.
    pub fn erase(&mut self, area: Area, size: [u32; 2]) {
        if area.covers(Area::whole(size)) {
            *self = Self::default();
        }
        self.frames.retain(|(_, placement)| !area.covers(placement.window.reach(size)));
        self.overlay(area, size);
    }

    fn overlay(&mut self, area: Area, size: [u32; 2]) {
        self.frames.retain(|(frame, _)| frame.is_followed());
        for (_, placement) in self.frames.iter_mut().filter(|(_, it)| it.window.reach(size).meets(area)) {
            placement.company = placement.company.max(Company::Overlays);
        }
    }

    /// A pass with these inputs has drawn in an image of this size. `new` says where, and in which format and stretch.
    pub fn receive(&mut self, inputs: &Self, new: Placement, size: [u32; 2]) {
        let area = new.window.reach(size);
        self.planes = inputs.planes.iter().take(MOST_PLANES).cloned().collect();
        if inputs.videos.is_empty() {
            return self.overlay(area, size);
        }
        // A program need not clear its target, so a frame from an earlier command buffer counts as replaced.
        self.frames.retain_mut(|(frame, old)| {
            let is_under = !inputs.videos.contains(&frame.id) && old.window.reach(size).meets(area);
            old.company = if is_under { Company::Videos } else { old.company };
            frame.is_followed() && (!is_under || old.stretch == new.stretch)
        });
        if std::mem::replace(&mut self.stretch, new.stretch) != new.stretch {
            self.videos = self.frames.iter().map(|(frame, _)| frame.id).take(MOST_VIDEOS).collect();
        }
        inputs.videos.iter().for_each(|&id| self.add_video(id));
        for (frame, earlier) in &inputs.frames {
            let company = if inputs.videos.len() > 1 { Company::Videos } else { earlier.company };
            let placement = Placement { company, passes: earlier.passes + 1, ..new };
            match self.frames.iter_mut().find(|(known, _)| known.id == frame.id) {
                Some((_, known)) => *known = Placement { window: known.window.around(new.window), ..placement },
                None => self.frames.push((frame.clone(), placement)),
            }
        }
    }
}
