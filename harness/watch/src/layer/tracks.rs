//! The state of each image as the submitted commands leave it.

use std::collections::BTreeMap;

use super::area::Area;
use super::content::Content;
use super::images::{Surface, SurfaceKey};
use super::steps::{Barrier, Operand};
use super::vk;

/// How many layers of a video's image are followed before they are used.
const MOST_LAYERS: u32 = 64;

pub struct Track {
    pub surface: Surface,
    /// Of each plane. `None` while no command has named it.
    pub layouts: [Option<i32>; 3],
    /// Whether each plane has a layout of its own: the image is disjoint, or the program's barriers name single planes.
    pub is_split: bool,
    /// When it was last written or discarded.
    pub version: u64,
    /// When it was last written, or read as video.
    pub used: u64,
    pub is_released: bool,
    pub content: Content,
}

impl Track {
    pub fn set_layout(&mut self, aspect: u32, layout: i32) {
        for (plane, own) in self.layouts.iter_mut().enumerate() {
            if !self.is_split || aspect & (vk::aspect::COLOR | vk::aspect::PLANE_0 << plane) != 0 {
                *own = Some(layout);
            }
        }
    }
}

#[derive(Default)]
pub struct Tracks {
    all: BTreeMap<SurfaceKey, Track>,
    clock: u64,
}

impl Tracks {
    pub fn get(&self, surface: &Surface) -> Option<&Track> {
        self.all.get(&surface.key())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Track> {
        self.all.values()
    }

    fn entry(&mut self, surface: &Surface) -> &mut Track {
        self.all.entry(surface.key()).or_insert_with(|| {
            let (layouts, version, used, is_released, content) = Default::default();
            let is_split = surface.image.flags & vk::image_flag::DISJOINT != 0;
            Track { surface: surface.clone(), layouts, is_split, version, used, is_released, content }
        })
    }

    /// A command that uses an image shows that its queue owns it, and in which layout.
    pub fn note_use(&mut self, operand: &Operand) -> &mut Track {
        self.clock += 1;
        let (clock, track) = (self.clock, self.entry(&operand.surface));
        (track.used, track.is_released) = (clock, false);
        operand.layout.inspect(|&layout| track.set_layout(operand.aspect, layout));
        track
    }

    pub fn note_write(&mut self, operand: &Operand) -> &mut Content {
        let track = self.note_use(operand);
        track.version = track.used;
        &mut track.content
    }

    pub fn erase(&mut self, operand: &Operand, area: Area) {
        self.note_write(operand).erase(area, operand.surface.size());
    }

    /// `family` is that of the queue.
    pub fn pass_barrier(&mut self, barrier: &Barrier, family: u32) {
        let Barrier { image, range, layouts: [old, new], .. } = barrier;
        let levels = range.base_mip_level..range.base_mip_level.saturating_add(range.level_count);
        let layers = range.base_array_layer..range.base_array_layer.saturating_add(range.layer_count).min(image.layers);
        for layer in layers.clone().take(MOST_LAYERS as usize) {
            self.entry(&Surface { image: image.clone(), level: levels.start, layer });
        }
        self.clock += 1;
        let own = self.all.range_mut((image.serial, levels.start, 0)..(image.serial, levels.end, 0));
        for (_, track) in own.filter(|(_, track)| layers.contains(&track.surface.layer)) {
            track.is_split |=
                range.aspect_mask & (vk::aspect::PLANE_0 | vk::aspect::PLANE_1 | vk::aspect::PLANE_2) != 0;
            track.is_released = barrier.is_release(family);
            // With synchronization2, equal layouts mean that it keeps its own, whatever they are.
            if old != new {
                track.set_layout(range.aspect_mask, *new);
            }
            if old != new && *old == vk::layout::UNDEFINED {
                (track.version, track.used, track.content) = (self.clock, self.clock, Content::default());
            }
        }
    }

    pub fn forget(&mut self, serial: u64) {
        let own = Vec::from_iter(self.all.range((serial, 0, 0)..(serial + 1, 0, 0)).map(|(key, _)| *key));
        own.iter().for_each(|key| _ = self.all.remove(key));
    }
}
